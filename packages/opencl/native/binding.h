// Exports plain C++ functions: converts their arguments, and turns their exceptions into errors.
#pragma once

#include <napi.h>

#include <array>
#include <exception>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "handle.h"

namespace halocline {

using Triple = std::array<size_t, 3>;

// The memory of a typed array or an ArrayBuffer. JavaScript keeps it alive for as long as it is
// used.
struct Bytes {
  unsigned char* data;
  size_t size;
};

// Converter<T>::From makes a C++ argument of a JavaScript value, or throws.
template <typename T, typename = void>
struct Converter;

template <>
struct Converter<Napi::Value> {
  static Napi::Value From(Napi::Value value) { return value; }
};

template <>
struct Converter<bool> {
  static bool From(Napi::Value value) { return value.As<Napi::Boolean>().Value(); }
};

template <typename T>
struct Converter<T, std::enable_if_t<std::is_integral_v<T>>> {
  static T From(Napi::Value value) { return static_cast<T>(value.As<Napi::Number>().Int64Value()); }
};

template <>
struct Converter<std::string> {
  static std::string From(Napi::Value value) { return value.As<Napi::String>().Utf8Value(); }
};

// A raw pointer travels as a bigint: a platform, a device, or an object to adopt.
template <typename T>
struct Converter<T*> {
  static T* From(Napi::Value value) {
    bool lossless = false;
    uint64_t address = value.As<Napi::BigInt>().Uint64Value(&lossless);
    return reinterpret_cast<T*>(static_cast<uintptr_t>(address));
  }
};

template <typename T>
struct Converter<std::shared_ptr<T>> {
  static std::shared_ptr<T> From(Napi::Value value) { return Handle::From(value).As<T>(); }
};

template <>
struct Converter<Bytes> {
  static Bytes From(Napi::Value value) {
    void* data = nullptr;
    // The cheaper form, for what every launch passes.
    if (size_t size = 0; napi_get_arraybuffer_info(value.Env(), value, &data, &size) == napi_ok) {
      return {static_cast<unsigned char*>(data), size};
    }
    napi_status status =
        napi_get_typedarray_info(value.Env(), value, nullptr, nullptr, &data, nullptr, nullptr);
    if (status != napi_ok) throw std::invalid_argument("A typed array was expected.");
    return {static_cast<unsigned char*>(data), value.As<Napi::TypedArray>().ByteLength()};
  }
};

template <typename T>
struct Converter<std::optional<T>> {
  static std::optional<T> From(Napi::Value value) {
    if (value.IsUndefined()) return std::nullopt;
    return Converter<T>::From(value);
  }
};

template <typename T>
struct Converter<std::vector<T>> {
  static std::vector<T> From(Napi::Value value) {
    const auto array = value.As<Napi::Array>();
    std::vector<T> items;
    for (uint32_t i = 0; i < array.Length(); i++) items.push_back(Converter<T>::From(array.Get(i)));
    return items;
  }
};

template <>
struct Converter<Triple> {
  static Triple From(Napi::Value value) {
    const auto array = value.As<Napi::Array>();
    auto at = [&](uint32_t axis) { return Converter<size_t>::From(array.Get(axis)); };
    return {at(0), at(1), at(2)};
  }
};

inline Napi::Value ToBigInt(Napi::Env env, const void* pointer) {
  return Napi::BigInt::New(env, static_cast<uint64_t>(reinterpret_cast<uintptr_t>(pointer)));
}

// A failed OpenCL call becomes an error whose message is the call's name, with its `status`.
inline Napi::Error ToError(Napi::Env env, const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Napi::Error& error) {
    return error;
  } catch (const CallFailure& failure) {
    Napi::Error error = Napi::Error::New(env, failure.what());
    error.Set("status", Napi::Number::New(env, failure.status));
    return error;
  } catch (const std::exception& error) {
    return Napi::Error::New(env, error.what());
  } catch (...) {
    return Napi::Error::New(env, "The OpenCL driver threw an exception.");
  }
}

template <typename Result, typename... Parameters, size_t... Index>
Napi::Value Invoke(Result (*function)(Napi::Env, Parameters...), const Napi::CallbackInfo& info,
                   std::index_sequence<Index...>) {
  if constexpr (std::is_void_v<Result>) {
    function(info.Env(), Converter<std::decay_t<Parameters>>::From(info[Index])...);
    return info.Env().Undefined();
  } else {
    return Napi::Value::From(
        info.Env(),
        function(info.Env(), Converter<std::decay_t<Parameters>>::From(info[Index])...));
  }
}

template <typename Result, typename... Parameters>
constexpr auto IndicesOf(Result (*)(Napi::Env, Parameters...)) {
  return std::index_sequence_for<Parameters...>{};
}

// The one guard around every native call. `function` takes a Napi::Env, then its arguments.
template <auto function>
Napi::Value Guarded(const Napi::CallbackInfo& info) {
  try {
    return Invoke(function, info, IndicesOf(function));
  } catch (...) {
    throw ToError(info.Env(), std::current_exception());
  }
}

template <auto function>
void Export(Napi::Object exports, const char* name) {
  exports.Set(name, Napi::Function::New<Guarded<function>>(exports.Env(), name));
}

void ExportHandles(Napi::Object exports);
void ExportLifetime(Napi::Object exports);
void ExportDevices(Napi::Object exports);
void ExportQueries(Napi::Object exports);
void ExportMemory(Napi::Object exports);
void ExportPrograms(Napi::Object exports);
void ExportCommands(Napi::Object exports);
void ExportEvents(Napi::Object exports);

}  // namespace halocline
