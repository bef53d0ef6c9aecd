// Devices, contexts and queues.
#include <mutex>

#include "binding.h"
#include "lifetime.h"
#include "signals.h"

namespace halocline {
namespace {

Napi::Value Load(Napi::Env env, const std::vector<std::string>& libraries) {
  std::optional<std::string> problem = LoadDriver(libraries);
  return problem ? Napi::String::New(env, *problem) : env.Undefined();
}

// A query that fails finds nothing: one broken driver must not hide the others.
template <typename Id, typename Query>
std::vector<Id> ListIds(Query query) {
  cl_uint count = 0;
  if (query(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  if (query(count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

// No signal listener may be added or removed meanwhile, as handlers are swapped.
std::vector<cl_device_id> FindDevices() {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  [[maybe_unused]] SignalGuard guard;

  const Driver& driver = GetDriver();
  std::vector<cl_device_id> found;
  for (cl_platform_id platform : ListIds<cl_platform_id>(driver.clGetPlatformIDs)) {
    auto query = [&](cl_uint capacity, cl_device_id* ids, cl_uint* count) {
      return driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, capacity, ids, count);
    };
    for (cl_device_id device : ListIds<cl_device_id>(query)) found.push_back(device);
  }
  return found;
}

Napi::Value ListDevices(Napi::Env env) {
  Napi::Array found = Napi::Array::New(env);
  for (cl_device_id device : FindDevices()) found.Set(found.Length(), ToBigInt(env, device));
  return found;
}

// Only the first listing is slow.
Napi::Value StartDrivers(Napi::Env env) {
  return Instance::Of(env).background.Run(env, []() -> Background::Result {
    FindDevices();
    return nullptr;
  });
}

Napi::Value CreateContext(Napi::Env env, cl_platform_id platform,
                          const std::vector<cl_device_id>& devices) {
  return Instance::Of(env).background.Run(env, [=]() -> Background::Result {
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    auto context = Own(CL_CREATE(clCreateContext, properties, static_cast<cl_uint>(devices.size()),
                                 devices.data(), nullptr, nullptr));
    return [context](Napi::Env env) { return Handle::Wrap(env, context); };
  });
}

Napi::Value RetainContext(Napi::Env env, cl_context context) {
  CL_CALL(clRetainContext, context);
  return Handle::Wrap(env, Own(context));
}

Napi::Value WrapQueue(Napi::Env env, const Ref<cl_command_queue>& queue) {
  Instance::Of(env).AddQueue(queue);
  return Handle::Wrap(env, queue);
}

Napi::Value CreateQueue(Napi::Env env, const Ref<cl_context>& context, cl_device_id device,
                        bool profiling) {
  cl_command_queue_properties properties = profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
  return WrapQueue(env, Own(CL_CREATE(clCreateCommandQueue, context.get(), device, properties)));
}

Napi::Value RetainQueue(Napi::Env env, cl_command_queue queue) {
  CL_CALL(clRetainCommandQueue, queue);
  return WrapQueue(env, Own(queue));
}

void Flush(Napi::Env, const Ref<cl_command_queue>& queue) { CL_CALL(clFlush, queue.get()); }

}  // namespace

void ExportDevices(Napi::Object exports) {
  Export<Load>(exports, "loadDriver");
  Export<StartDrivers>(exports, "startDrivers");
  Export<ListDevices>(exports, "listDevices");
  Export<CreateContext>(exports, "createContext");
  Export<RetainContext>(exports, "retainContext");
  Export<CreateQueue>(exports, "createQueue");
  Export<RetainQueue>(exports, "retainQueue");
  Export<Flush>(exports, "flush");
}

}  // namespace halocline
