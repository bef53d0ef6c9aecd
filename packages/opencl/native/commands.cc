// The clEnqueue* calls. Each takes the queue and whether to return an event, then its operands.
// A host transfer always returns an event, and takes instead whether to enqueue in the background.
#include <cstring>

#include "binding.h"
#include "huge_pages.h"
#include "lifetime.h"

namespace halocline {
namespace {

using Queue = Ref<cl_command_queue>;
using Memory = Ref<cl_mem>;
using Events = std::vector<Ref<cl_event>>;

// Events as an enqueue call takes them, kept alive for as long as this is.
class WaitList {
 public:
  explicit WaitList(const Events& events) : owners_(events) {
    for (const auto& event : events) events_.push_back(event.get());
  }

  cl_uint size() const { return static_cast<cl_uint>(events_.size()); }
  const cl_event* data() const { return events_.empty() ? nullptr : events_.data(); }

 private:
  Events owners_;
  std::vector<cl_event> events_;
};

// Receives a command's event, if one is wanted.
class EventSlot {
 public:
  explicit EventSlot(bool wanted) : wanted_(wanted) {}

  cl_event* target() { return wanted_ ? &event_ : nullptr; }

  Napi::Value Take(Napi::Env env) const {
    return wanted_ ? Handle::Wrap(env, Own(event_)) : env.Undefined();
  }

 private:
  bool wanted_;
  cl_event event_ = nullptr;
};

struct Placement {
  size_t offset;
  size_t row_pitch;
  size_t slice_pitch;

  // Not {offset, 0, 0}: a driver may take x for a position within a row.
  Triple Origin() const {
    size_t in_slice = offset % slice_pitch;
    return {in_slice % row_pitch, in_slice / row_pitch, offset / slice_pitch};
  }

  size_t End(const Triple& size) const {
    return offset + (size[2] - 1) * slice_pitch + (size[1] - 1) * row_pitch + size[0];
  }
};

bool IsOneRun(const Triple& size) { return size[1] == 1 && size[2] == 1; }

// Runs a host transfer's enqueue here, or in the background for a driver that blocks in it.
template <typename Enqueue>
Napi::Value Transfer(Napi::Env env, bool in_background, Enqueue enqueue) {
  auto run = [enqueue] {
    cl_event event = nullptr;
    enqueue(&event);
    return Own(event);
  };
  if (!in_background) return Handle::Wrap(env, run());
  return Instance::Of(env).background.Run(env, [run]() -> Background::Result {
    return [event = run()](Napi::Env env) { return Handle::Wrap(env, event); };
  });
}

}  // namespace

template <>
struct Converter<Placement> {
  static Placement From(Napi::Value value) {
    const auto object = value.As<Napi::Object>();
    auto get = [&](const char* key) { return Converter<size_t>::From(object.Get(key)); };
    Placement placement{get("offset"), get("rowPitch"), get("slicePitch")};
    if (placement.row_pitch == 0 || placement.slice_pitch == 0) {
      throw std::invalid_argument("A pitch is 0.");
    }
    return placement;
  }
};

namespace {

// `geometry` is nine doubles, which are far cheaper to read than three arrays: the global size,
// the offset, and the local size or zeros.
Napi::Value Launch(Napi::Env env, const Queue& queue, bool with_event, const Ref<cl_kernel>& kernel,
                   cl_uint dimensions, Bytes geometry) {
  std::array<double, 9> numbers;
  if (geometry.size != sizeof numbers) throw std::invalid_argument("Nine sizes are due.");
  std::memcpy(numbers.data(), geometry.data, sizeof numbers);
  std::array<size_t, 9> sizes;
  for (size_t i = 0; i < sizes.size(); i++) sizes[i] = static_cast<size_t>(numbers[i]);
  const size_t* global = &sizes[0];
  const size_t* offset = &sizes[3];
  const size_t* local = sizes[6] == 0 ? nullptr : &sizes[6];

  EventSlot event(with_event);
  CL_CALL(clEnqueueNDRangeKernel, queue.get(), kernel.get(), dimensions, offset, global, local, 0,
          nullptr, event.target());
  return event.Take(env);
}

Napi::Value Fill(Napi::Env env, const Queue& queue, bool with_event, const Memory& buffer,
                 Bytes pattern, size_t offset, size_t size) {
  EventSlot event(with_event);
  CL_CALL(clEnqueueFillBuffer, queue.get(), buffer.get(), pattern.data, pattern.size, offset, size,
          0, nullptr, event.target());
  return event.Take(env);
}

Napi::Value Copy(Napi::Env env, const Queue& queue, bool with_event, const Memory& source,
                 const Memory& target, const Triple& size, Placement from, Placement to) {
  EventSlot event(with_event);
  if (IsOneRun(size)) {
    CL_CALL(clEnqueueCopyBuffer, queue.get(), source.get(), target.get(), from.offset, to.offset,
            size[0], 0, nullptr, event.target());
  } else {
    CL_CALL(clEnqueueCopyBufferRect, queue.get(), source.get(), target.get(), from.Origin().data(),
            to.Origin().data(), size.data(), from.row_pitch, from.slice_pitch, to.row_pitch,
            to.slice_pitch, 0, nullptr, event.target());
  }
  return event.Take(env);
}

Napi::Value CopyImage(Napi::Env env, const Queue& queue, bool with_event, const Memory& source,
                      const Memory& target, const Triple& from, const Triple& to,
                      const Triple& size) {
  EventSlot event(with_event);
  CL_CALL(clEnqueueCopyImage, queue.get(), source.get(), target.get(), from.data(), to.data(),
          size.data(), 0, nullptr, event.target());
  return event.Take(env);
}

Napi::Value Barrier(Napi::Env env, const Queue& queue, bool with_event, const Events& after) {
  EventSlot event(with_event);
  const WaitList waits(after);
  if (after.empty()) {
    CL_CALL(clEnqueueMarkerWithWaitList, queue.get(), 0, nullptr, event.target());
  } else {
    CL_CALL(clEnqueueBarrierWithWaitList, queue.get(), waits.size(), waits.data(), event.target());
  }
  return event.Take(env);
}

constexpr Triple kZero{0, 0, 0};

void RequireHostBytes(Bytes host, size_t end) {
  if (end > host.size) throw std::invalid_argument("The array is too short, or was detached.");
}

Napi::Value Write(Napi::Env env, const Queue& queue, bool in_background, const Memory& buffer,
                  Bytes host, const Triple& size, Placement from, Placement to,
                  const Events& after) {
  RequireHostBytes(host, from.End(size));
  const void* data = host.data + from.offset;
  return Transfer(env, in_background, [=, waits = WaitList(after)](cl_event* event) {
    if (IsOneRun(size)) {
      CL_CALL(clEnqueueWriteBuffer, queue.get(), buffer.get(), CL_FALSE, to.offset, size[0], data,
              waits.size(), waits.data(), event);
    } else {
      CL_CALL(clEnqueueWriteBufferRect, queue.get(), buffer.get(), CL_FALSE, to.Origin().data(),
              kZero.data(), size.data(), to.row_pitch, to.slice_pitch, from.row_pitch,
              from.slice_pitch, data, waits.size(), waits.data(), event);
    }
  });
}

Napi::Value Read(Napi::Env env, const Queue& queue, bool in_background, const Memory& buffer,
                 Bytes host, const Triple& size, Placement from, Placement to,
                 const Events& after) {
  RequireHostBytes(host, to.End(size));
  void* data = host.data + to.offset;
  if (IsOneRun(size)) PreferHugePages(data, size[0]);
  return Transfer(env, in_background, [=, waits = WaitList(after)](cl_event* event) {
    if (IsOneRun(size)) {
      CL_CALL(clEnqueueReadBuffer, queue.get(), buffer.get(), CL_FALSE, from.offset, size[0], data,
              waits.size(), waits.data(), event);
    } else {
      CL_CALL(clEnqueueReadBufferRect, queue.get(), buffer.get(), CL_FALSE, from.Origin().data(),
              kZero.data(), size.data(), from.row_pitch, from.slice_pitch, to.row_pitch,
              to.slice_pitch, data, waits.size(), waits.data(), event);
    }
  });
}

// A pixel takes at least a byte, which is enough to catch an array that was detached.
void RequirePixels(Bytes host, const Triple& size) {
  RequireHostBytes(host, size[0] * size[1] * size[2]);
}

Napi::Value WriteImage(Napi::Env env, const Queue& queue, bool in_background, const Memory& image,
                       Bytes host, const Triple& origin, const Triple& size) {
  RequirePixels(host, size);
  return Transfer(env, in_background, [=](cl_event* event) {
    CL_CALL(clEnqueueWriteImage, queue.get(), image.get(), CL_FALSE, origin.data(), size.data(), 0,
            0, host.data, 0, nullptr, event);
  });
}

Napi::Value ReadImage(Napi::Env env, const Queue& queue, bool in_background, const Memory& image,
                      Bytes host, const Triple& origin, const Triple& size) {
  RequirePixels(host, size);
  return Transfer(env, in_background, [=](cl_event* event) {
    CL_CALL(clEnqueueReadImage, queue.get(), image.get(), CL_FALSE, origin.data(), size.data(), 0,
            0, host.data, 0, nullptr, event);
  });
}

}  // namespace

void ExportCommands(Napi::Object exports) {
  Export<Launch>(exports, "launch");
  Export<Fill>(exports, "fill");
  Export<Copy>(exports, "copy");
  Export<CopyImage>(exports, "copyImage");
  Export<Barrier>(exports, "barrier");
  Export<Write>(exports, "write");
  Export<Read>(exports, "read");
  Export<WriteImage>(exports, "writeImage");
  Export<ReadImage>(exports, "readImage");
}

}  // namespace halocline
