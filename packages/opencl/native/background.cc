#include "background.h"

#include "binding.h"

namespace halocline {

Background::Background(Napi::Env env)
    : settler_(decltype(settler_)::New(env, "halocline.opencl", 0, 1, this)) {
  settler_.Unref(env);
}

Napi::Promise Background::Run(Napi::Env env, Work work, Hold hold) {
  auto deferred = Napi::Promise::Deferred::New(env);
  {
    std::lock_guard lock(mutex_);
    // No task queues behind another, as that one may wait for hours.
    if (waiting_.size() >= idle_threads_) {
      threads_.emplace_back(&Background::Serve, this);
      idle_threads_++;
    }
    waiting_.push_back(std::make_unique<Task>(Task{deferred, std::move(work), hold, {}, {}}));
  }
  wake_.notify_one();
  if (hold == Hold::kProcess && unsettled_++ == 0) settler_.Ref(env);
  return deferred.Promise();
}

void Background::Stop() {
  {
    std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void Background::Abandon() {
  std::lock_guard lock(mutex_);
  stopping_ = true;
  for (std::thread& thread : threads_) thread.detach();
  threads_.clear();
}

void Background::Serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    std::unique_ptr<Task> task = std::move(waiting_.front());
    waiting_.pop_front();
    idle_threads_--;
    lock.unlock();

    try {
      task->result = task->work();
    } catch (...) {
      task->failure = std::current_exception();
    }
    task->work = nullptr;

    lock.lock();
    idle_threads_++;
    // Node may have freed the settler.
    if (stopping_) continue;
    Task* finished = task.release();
    if (settler_.NonBlockingCall(finished) != napi_ok) delete finished;
  }
}

void Background::Settle(Napi::Env env, Napi::Function, Background* self, Task* finished) {
  std::unique_ptr<Task> task(finished);
  // The environment is gone, and `self` with it.
  if (env == nullptr) return;
  try {
    if (task->hold == Hold::kProcess && --self->unsettled_ == 0) self->settler_.Unref(env);
    if (task->failure) {
      task->deferred.Reject(ToError(env, task->failure).Value());
    } else {
      task->deferred.Resolve(task->result ? task->result(env) : env.Undefined());
    }
  } catch (const Napi::Error&) {
    // A worker that is being terminated cannot run JavaScript, so nobody is left to tell.
  }
}

}  // namespace halocline
