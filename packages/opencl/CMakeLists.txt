cmake_minimum_required(VERSION 3.16)
project(halocline_opencl LANGUAGES CXX)

option(HALOCLINE_SANITIZE "Build with AddressSanitizer" OFF)

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
add_library(halocline_opencl SHARED ${sources} ${CMAKE_JS_SRC})
set_target_properties(halocline_opencl PROPERTIES
  PREFIX ""
  SUFFIX ".node"
  CXX_STANDARD 17
  CXX_STANDARD_REQUIRED ON
  CXX_VISIBILITY_PRESET hidden
  # Parsing napi.h is most of the build, so parse it once.
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0)

# Only the headers are needed: the OpenCL library itself is opened at run time.
find_path(OPENCL_HEADERS NAMES CL/cl.h OpenCL/cl.h
  HINTS ENV OPENCL_HEADERS ENV CONDA_PREFIX ENV CUDA_PATH ENV OCL_ROOT
  PATH_SUFFIXES include Library/include)
if(NOT OPENCL_HEADERS)
  message(FATAL_ERROR "The OpenCL headers are missing. Install them (Debian and Ubuntu: "
    "apt install opencl-c-headers), or set OPENCL_HEADERS to the folder that holds CL/cl.h.")
endif()

find_package(Threads REQUIRED)
target_include_directories(halocline_opencl SYSTEM PRIVATE ${CMAKE_JS_INC} ${OPENCL_HEADERS})
target_link_libraries(halocline_opencl PRIVATE ${CMAKE_JS_LIB} Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(halocline_opencl PRIVATE
  NAPI_VERSION=8
  NAPI_CPP_EXCEPTIONS
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)

if(MSVC)
  target_compile_options(halocline_opencl PRIVATE /EHsc /W3)
  if(CMAKE_JS_NODELIB_DEF AND CMAKE_JS_NODELIB_TARGET)
    execute_process(COMMAND ${CMAKE_AR} /def:${CMAKE_JS_NODELIB_DEF}
      /out:${CMAKE_JS_NODELIB_TARGET} ${CMAKE_STATIC_LINKER_FLAGS})
  endif()
else()
  target_compile_options(halocline_opencl PRIVATE -Wall -Wextra)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Node unloads a worker's addons when it ends, and a driver may call back after that.
  target_link_options(halocline_opencl PRIVATE LINKER:-z,nodelete)
endif()

if(HALOCLINE_SANITIZE)
  target_compile_options(halocline_opencl PRIVATE -fsanitize=address -fno-omit-frame-pointer -O1 -g1)
  target_link_options(halocline_opencl PRIVATE -fsanitize=address)
endif()
