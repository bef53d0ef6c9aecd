// The state of commands, and waiting for them.
#include "binding.h"
#include "lifetime.h"

namespace halocline {
namespace {

// Positive while the command is under way, 0 once it has ended, and an error code if it failed.
cl_int EventStatus(Napi::Env, const Ref<cl_event>& event) {
  cl_int status = CL_QUEUED;
  CL_CALL(clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
          nullptr);
  return status;
}

Napi::Value EventTimes(Napi::Env env, const Ref<cl_event>& event) {
  auto time = [&](cl_profiling_info name) {
    cl_ulong nanoseconds = 0;
    CL_CALL(clGetEventProfilingInfo, event.get(), name, sizeof nanoseconds, &nanoseconds, nullptr);
    return Napi::BigInt::New(env, static_cast<uint64_t>(nanoseconds));
  };
  Napi::Object times = Napi::Object::New(env);
  times.Set("start", time(CL_PROFILING_COMMAND_START));
  times.Set("end", time(CL_PROFILING_COMMAND_END));
  return times;
}

// A thread waits, where an event callback could serve: a driver is free to deliver those late.
Napi::Value WaitForEvent(Napi::Env env, const Ref<cl_event>& event) {
  return Instance::Of(env).background.Run(env, [event]() -> Background::Result {
    cl_event raw = event.get();
    CL_CALL(clWaitForEvents, 1, &raw);
    return nullptr;
  });
}

}  // namespace

void ExportEvents(Napi::Object exports) {
  Export<EventStatus>(exports, "eventStatus");
  Export<EventTimes>(exports, "eventTimes");
  Export<WaitForEvent>(exports, "waitForEvent");
}

}  // namespace halocline
