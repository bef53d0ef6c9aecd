// The OpenCL entry points, found at run time so that the addon loads on a machine with no driver.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#if __has_include(<CL/cl.h>)
#include <CL/cl.h>
#else
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#endif

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// clang-format off
#define HALOCLINE_ENTRY_POINTS(X)                                                                \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                  \
  X(clCreateContext) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo)                  \
  X(clCreateCommandQueue) X(clRetainCommandQueue) X(clReleaseCommandQueue)                       \
  X(clGetCommandQueueInfo) X(clFlush) X(clFinish)                                                \
  X(clCreateBuffer) X(clCreateSubBuffer) X(clCreateImage) X(clReleaseMemObject)                  \
  X(clSetMemObjectDestructorCallback) X(clCreateSampler) X(clReleaseSampler)                     \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram)                    \
  X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram)                               \
  X(clCreateKernel) X(clSetKernelArg) X(clGetKernelInfo) X(clGetKernelArgInfo)                   \
  X(clGetKernelWorkGroupInfo) X(clReleaseKernel)                                                 \
  X(clEnqueueNDRangeKernel) X(clEnqueueFillBuffer)                                               \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer)                          \
  X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect)              \
  X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage)                             \
  X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject)                                               \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList)                                 \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent)
// clang-format on

namespace halocline {

struct Driver {
#define HALOCLINE_DECLARE(name) decltype(&::name) name = nullptr;
  HALOCLINE_ENTRY_POINTS(HALOCLINE_DECLARE)
#undef HALOCLINE_DECLARE
};

// Opens the first of `libraries` that loads, once for the process. Returns why none did, if so.
std::optional<std::string> LoadDriver(const std::vector<std::string>& libraries);

// Throws unless LoadDriver has succeeded.
const Driver& GetDriver();

// A call that returned an error code. what() is the call's name.
struct CallFailure : std::runtime_error {
  CallFailure(const char* call, cl_int status) : std::runtime_error(call), status(status) {}
  cl_int status;
};

inline void Check(const char* call, cl_int status) {
  if (status != CL_SUCCESS) throw CallFailure(call, status);
}

template <typename Function, typename... Arguments>
auto CheckedCreate(const char* call, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto result = function(arguments..., &status);
  Check(call, status);
  return result;
}

}  // namespace halocline

// Calls an entry point that returns a status, and throws if it failed.
#define CL_CALL(name, ...) ::halocline::Check(#name, ::halocline::GetDriver().name(__VA_ARGS__))

// Calls an entry point whose last parameter receives the status, and throws if it failed.
#define CL_CREATE(name, ...) \
  ::halocline::CheckedCreate(#name, ::halocline::GetDriver().name, __VA_ARGS__)
