#include "lifetime.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "binding.h"

namespace halocline {
namespace {

std::atomic<bool> process_ending{false};

void Initialize(Napi::Env env, bool is_main_thread) {
  if (!env.GetInstanceData<Instance>()) env.SetInstanceData(new Instance(env, is_main_thread));
}

[[noreturn]] void ExitNow(int code) {
  std::fflush(nullptr);
  std::_Exit(code);
}

// exit() runs a driver's static destructors, which crash under its threads if they are still
// compiling. The handler registered last runs first, so this one ends the process before them.
void SkipExitHandlers(Napi::Env, [[maybe_unused]] int code) {
#ifdef __GLIBC__
  on_exit([](int final_code, void*) { ExitNow(final_code); }, nullptr);
#else
  static int exit_code;
  exit_code = code;
  std::atexit([] { ExitNow(exit_code); });
#endif
}

}  // namespace

Instance::Instance(Napi::Env env, bool is_main_thread)
    : background(*new Background(env)), is_main_thread_(is_main_thread) {
  // Hooks run in reverse, so this one precedes those of `background` and of every handle.
  napi_add_env_cleanup_hook(
      env, [](void* self) { static_cast<Instance*>(self)->End(); }, this);
}

Instance::~Instance() {
  if (!is_main_thread_) delete &background;
}

Instance& Instance::Of(Napi::Env env) {
  Instance* instance = env.GetInstanceData<Instance>();
  if (!instance) throw std::logic_error("The addon is not initialized.");
  return *instance;
}

void Instance::AddQueue(const Ref<cl_command_queue>& queue) {
  auto is_released = [](const auto& other) { return other.expired(); };
  queues_.erase(std::remove_if(queues_.begin(), queues_.end(), is_released), queues_.end());
  queues_.push_back(queue);
}

void Instance::End() {
  if (is_main_thread_) {
    process_ending = true;
    // Only builds that nobody wants can be left.
    background.Abandon();
  } else {
    background.Stop();
  }
  // Transfers keep the main thread alive, but a worker can be terminated in the middle of one.
  if (is_main_thread_ && !has_host_storage_) return;
  for (const auto& weak : queues_) {
    if (auto queue = weak.lock()) GetDriver().clFinish(queue.get());
  }
}

bool IsProcessEnding() { return process_ending; }

void ExportLifetime(Napi::Object exports) {
  Export<Initialize>(exports, "initialize");
  Export<SkipExitHandlers>(exports, "skipExitHandlers");
}

}  // namespace halocline
