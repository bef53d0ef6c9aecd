#include "handle.h"

#include "binding.h"
#include "lifetime.h"

namespace halocline {

Napi::Value Handle::Adopt(Napi::Env env, std::unique_ptr<Handle> handle) {
  auto finalize = [](Napi::Env env, Handle* collected) {
    // A driver may wait for running kernels before it frees, and the process is about to end.
    if (IsProcessEnding()) return;
    collected->Release(env);
    delete collected;
  };
  auto external = Napi::External<Handle>::New(env, handle.get(), finalize);
  int64_t bytes = handle.release()->bytes_;
  if (bytes > 0) Napi::MemoryManagement::AdjustExternalMemory(env, bytes);
  return external;
}

Handle& Handle::From(Napi::Value value) { return *value.As<Napi::External<Handle>>().Data(); }

void Handle::Release(Napi::Env env) {
  if (!object_) return;
  object_.reset();
  if (bytes_ > 0) Napi::MemoryManagement::AdjustExternalMemory(env, -bytes_);
}

namespace {

void Release(Napi::Env env, Napi::Value handle) { Handle::From(handle).Release(env); }

Napi::Value AddressOf(Napi::Env env, Napi::Value handle) {
  return ToBigInt(env, Handle::From(handle).address());
}

}  // namespace

void ExportHandles(Napi::Object exports) {
  Export<Release>(exports, "release");
  Export<AddressOf>(exports, "addressOf");
}

}  // namespace halocline
