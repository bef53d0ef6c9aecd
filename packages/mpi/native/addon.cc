// World, for JavaScript. Every wait runs on another thread and settles a promise.
#include <napi.h>

#include <functional>
#include <utility>

#include "world.h"

namespace halocline {
namespace {

// MPI starts once in a process, and a failure may leave it using this until the process ends.
World& TheWorld() {
  static World* const world = new World();
  return *world;
}

class Task : public Napi::AsyncWorker {
 public:
  // Makes the promise's value, on the main thread.
  using Result = std::function<Napi::Value(Napi::Env)>;

  static Napi::Value Start(Napi::Env env, std::function<Result()> work) {
    auto* task = new Task(env, std::move(work));
    task->Queue();
    return task->deferred_.Promise();
  }

 private:
  Task(Napi::Env env, std::function<Result()> work)
      : AsyncWorker(env), deferred_(env), work_(std::move(work)) {}

  void Execute() override { result_ = work_(); }
  void OnOK() override { deferred_.Resolve(result_(Env())); }
  void OnError(const Napi::Error& error) override { deferred_.Reject(error.Value()); }

  Napi::Promise::Deferred deferred_;
  std::function<Result()> work_;
  Result result_;
};

Napi::Value NoteOrUndefined(Napi::Env env, const Note& note) {
  return note ? Napi::Value(Napi::String::New(env, *note)) : env.Undefined();
}

std::vector<Message> MessagesOf(const Napi::Value& list) {
  const auto array = list.As<Napi::Array>();
  std::vector<Message> messages;
  for (uint32_t index = 0; index < array.Length(); index++) {
    const auto message = array.Get(index).As<Napi::Object>();
    auto data = message.Get("data").As<Napi::Uint8Array>();
    const int peer = message.Get("peer").As<Napi::Number>();
    if (peer < 0 || peer >= TheWorld().size()) {
      throw Napi::RangeError::New(list.Env(), "There is no rank " + std::to_string(peer) + ".");
    }
    messages.push_back({peer, reinterpret_cast<char*>(data.Data()), data.ByteLength()});
  }
  return messages;
}

Napi::Value Join(const Napi::CallbackInfo& info) {
  try {
    const World& world = TheWorld();
    auto place = Napi::Object::New(info.Env());
    place.Set("rank", world.rank());
    place.Set("size", world.size());
    place.Set("localRank", world.local_rank());
    return place;
  } catch (const std::runtime_error& error) {
    throw Napi::Error::New(info.Env(), error.what());
  }
}

Napi::Value Transfer(const Napi::CallbackInfo& info) {
  // Posted here, since tasks may start in any order.
  Posted posted = TheWorld().Post(MessagesOf(info[0]), MessagesOf(info[1]));
  return Task::Start(info.Env(), [posted = std::move(posted)]() mutable {
    return
        [note = TheWorld().Complete(posted)](Napi::Env env) { return NoteOrUndefined(env, note); };
  });
}

Napi::Value AllGather(const Napi::CallbackInfo& info) {
  const auto data = info[0].As<Napi::Uint8Array>();
  const std::string mine(data.Data(), data.Data() + data.ByteLength());
  return Task::Start(info.Env(), [mine] {
    std::vector<std::string> all;
    const Note note = TheWorld().AllGather(mine, all);
    return [note, all = std::move(all)](Napi::Env env) -> Napi::Value {
      if (note) return NoteOrUndefined(env, note);
      auto parts = Napi::Array::New(env, all.size());
      for (uint32_t rank = 0; rank < all.size(); rank++) {
        parts.Set(rank, Napi::Buffer<char>::Copy(env, all[rank].data(), all[rank].size()));
      }
      return parts;
    };
  });
}

void Fail(const Napi::CallbackInfo& info) { TheWorld().Fail(info[0].As<Napi::String>()); }

Napi::Value Leave(const Napi::CallbackInfo& info) {
  const std::chrono::milliseconds patience(info[0].As<Napi::Number>().Int64Value());
  return Task::Start(info.Env(), [patience] {
    return [have_all_left = TheWorld().Leave(patience)](Napi::Env env) {
      if (have_all_left) TheWorld().Finalize();
      return Napi::Boolean::New(env, have_all_left);
    };
  });
}

void Abort(const Napi::CallbackInfo& info) { TheWorld().Abort(info[0].As<Napi::Number>()); }

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  exports.Set("join", Napi::Function::New(env, Join));
  exports.Set("transfer", Napi::Function::New(env, Transfer));
  exports.Set("allGather", Napi::Function::New(env, AllGather));
  exports.Set("fail", Napi::Function::New(env, Fail));
  exports.Set("leave", Napi::Function::New(env, Leave));
  exports.Set("abort", Napi::Function::New(env, Abort));
  return exports;
}

}  // namespace

NODE_API_MODULE(halocline_mpi, Init)

}  // namespace halocline
