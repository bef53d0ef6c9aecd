// How JavaScript holds OpenCL objects: a released or mistyped handle throws instead of crashing.
#pragma once

#include <napi.h>

#include <cstdint>
#include <memory>
#include <type_traits>

#include "compiling.h"
#include "driver.h"

namespace halocline {

// Shared ownership of an OpenCL object, so that a background task can outlive its handle.
template <typename Object>
using Ref = std::shared_ptr<std::remove_pointer_t<Object>>;

inline Ref<cl_context> Own(cl_context it) { return {it, GetDriver().clReleaseContext}; }
inline Ref<cl_mem> Own(cl_mem it) { return {it, GetDriver().clReleaseMemObject}; }
inline Ref<cl_sampler> Own(cl_sampler it) { return {it, GetDriver().clReleaseSampler}; }
inline Ref<cl_program> Own(cl_program it) {
  return {it, [](cl_program p) { AfterCompiling([p] { GetDriver().clReleaseProgram(p); }); }};
}
inline Ref<cl_kernel> Own(cl_kernel it) {
  return {it, [](cl_kernel k) { AfterCompiling([k] { GetDriver().clReleaseKernel(k); }); }};
}
inline Ref<cl_event> Own(cl_event it) { return {it, GetDriver().clReleaseEvent}; }
inline Ref<cl_command_queue> Own(cl_command_queue it) {
  return {it, GetDriver().clReleaseCommandQueue};
}

class Handle {
 public:
  // `bytes` is the memory that the object stands for, which hastens garbage collection.
  template <typename T>
  static Napi::Value Wrap(Napi::Env env, std::shared_ptr<T> object, size_t bytes = 0) {
    return Adopt(env, std::unique_ptr<Handle>(new Handle(std::move(object), KindOf<T>(), bytes)));
  }

  static Handle& From(Napi::Value value);

  template <typename T>
  std::shared_ptr<T> As() const {
    if (kind_ != KindOf<T>()) throw std::invalid_argument("The handle is of another kind.");
    if (!object_) throw std::invalid_argument("The handle is released.");
    return std::static_pointer_cast<T>(object_);
  }

  const void* address() const { return object_.get(); }

  // Safe to repeat.
  void Release(Napi::Env env);

 private:
  Handle(std::shared_ptr<void> object, const void* kind, size_t bytes)
      : object_(std::move(object)), kind_(kind), bytes_(static_cast<int64_t>(bytes)) {}

  static Napi::Value Adopt(Napi::Env env, std::unique_ptr<Handle> handle);

  // typeid cannot serve, as OpenCL's types are incomplete.
  template <typename T>
  static const void* KindOf() {
    static char tag;
    return &tag;
  }

  std::shared_ptr<void> object_;
  const void* kind_;
  int64_t bytes_;
};

}  // namespace halocline
