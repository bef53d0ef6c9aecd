// The clGet*Info calls. Each returns the driver's bytes, which JavaScript decodes.
#include "binding.h"

namespace halocline {
namespace {

template <typename Function, typename... Subject>
Napi::Value Query(Napi::Env env, const char* call, Function function, Subject... subject) {
  size_t size = 0;
  Check(call, function(subject..., 0, nullptr, &size));
  std::vector<char> bytes(size);
  if (size > 0) Check(call, function(subject..., size, bytes.data(), nullptr));
  return Napi::Buffer<char>::Copy(env, bytes.data(), size);
}

#define CL_QUERY(name, ...) Query(env, #name, GetDriver().name, __VA_ARGS__)

Napi::Value PlatformInfo(Napi::Env env, cl_platform_id platform, cl_uint name) {
  return CL_QUERY(clGetPlatformInfo, platform, name);
}

Napi::Value DeviceInfo(Napi::Env env, cl_device_id device, cl_uint name) {
  return CL_QUERY(clGetDeviceInfo, device, name);
}

Napi::Value ContextInfo(Napi::Env env, const Ref<cl_context>& context, cl_uint name) {
  return CL_QUERY(clGetContextInfo, context.get(), name);
}

Napi::Value QueueInfo(Napi::Env env, const Ref<cl_command_queue>& queue, cl_uint name) {
  return CL_QUERY(clGetCommandQueueInfo, queue.get(), name);
}

Napi::Value ProgramInfo(Napi::Env env, const Ref<cl_program>& program, cl_uint name) {
  return CL_QUERY(clGetProgramInfo, program.get(), name);
}

Napi::Value BuildInfo(Napi::Env env, const Ref<cl_program>& program, cl_device_id device,
                      cl_uint name) {
  return CL_QUERY(clGetProgramBuildInfo, program.get(), device, name);
}

Napi::Value KernelInfo(Napi::Env env, const Ref<cl_kernel>& kernel, cl_uint name) {
  return CL_QUERY(clGetKernelInfo, kernel.get(), name);
}

Napi::Value ArgumentInfo(Napi::Env env, const Ref<cl_kernel>& kernel, cl_uint index, cl_uint name) {
  return CL_QUERY(clGetKernelArgInfo, kernel.get(), index, name);
}

Napi::Value WorkGroupInfo(Napi::Env env, const Ref<cl_kernel>& kernel, cl_device_id device,
                          cl_uint name) {
  return CL_QUERY(clGetKernelWorkGroupInfo, kernel.get(), device, name);
}

}  // namespace

void ExportQueries(Napi::Object exports) {
  Export<PlatformInfo>(exports, "platformInfo");
  Export<DeviceInfo>(exports, "deviceInfo");
  Export<ContextInfo>(exports, "contextInfo");
  Export<QueueInfo>(exports, "queueInfo");
  Export<ProgramInfo>(exports, "programInfo");
  Export<BuildInfo>(exports, "buildInfo");
  Export<KernelInfo>(exports, "kernelInfo");
  Export<ArgumentInfo>(exports, "argumentInfo");
  Export<WorkGroupInfo>(exports, "workGroupInfo");
}

}  // namespace halocline
