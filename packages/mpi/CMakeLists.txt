cmake_minimum_required(VERSION 3.16)
project(halocline_mpi LANGUAGES C CXX)

# The site's own library: the one behind `mpicc` on the PATH, or under MPI_HOME.
find_package(MPI 3.0 REQUIRED COMPONENTS C)

add_library(halocline_mpi SHARED native/addon.cc native/world.cc ${CMAKE_JS_SRC})
set_target_properties(halocline_mpi PROPERTIES
  PREFIX ""
  SUFFIX ".node"
  CXX_STANDARD 17
  CXX_STANDARD_REQUIRED ON
  CXX_VISIBILITY_PRESET hidden)
target_include_directories(halocline_mpi SYSTEM PRIVATE ${CMAKE_JS_INC})
target_link_libraries(halocline_mpi PRIVATE ${CMAKE_JS_LIB} MPI::MPI_C)
target_compile_definitions(halocline_mpi PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
if(NOT MSVC)
  target_compile_options(halocline_mpi PRIVATE -Wall -Wextra)
endif()
