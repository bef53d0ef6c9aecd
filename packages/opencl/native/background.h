// Runs blocking driver calls off the event loop. libuv's pool will not do: it has four threads,
// which long waits would take from file I/O, and process.exit() waits for them.
#pragma once

#include <napi.h>

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace halocline {

class Background {
 public:
  // Makes a task's result, on the JavaScript thread.
  using Result = std::function<Napi::Value(Napi::Env)>;
  // Runs on another thread, so it must not touch JavaScript values. No Result means undefined.
  using Work = std::function<Result()>;

  explicit Background(Napi::Env env);

  // Whether the process stays alive until a task's promise settles.
  enum class Hold { kProcess, kNothing };

  // Starts the work at once.
  Napi::Promise Run(Napi::Env env, Work work, Hold hold = Hold::kProcess);

  // Waits for all work to end. Its promises never settle.
  void Stop();

  // The same without the wait, so this object must then last as long as the process.
  void Abandon();

 private:
  struct Task {
    Napi::Promise::Deferred deferred;
    Work work;
    Hold hold;
    Result result;
    std::exception_ptr failure;
  };

  static void Settle(Napi::Env env, Napi::Function, Background* self, Task* finished);
  void Serve();

  Napi::TypedThreadSafeFunction<Background, Task, Settle> settler_;
  size_t unsettled_ = 0;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::unique_ptr<Task>> waiting_;
  size_t idle_threads_ = 0;
  bool stopping_ = false;
};

}  // namespace halocline
