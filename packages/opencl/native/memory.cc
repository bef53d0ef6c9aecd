// Buffers, pinned memory, images and samplers.
#include <cstring>

#include "binding.h"
#include "huge_pages.h"
#include "lifetime.h"

namespace halocline {
namespace {

// `flags` says whether `host` is copied or becomes the buffer's storage.
Napi::Value CreateBuffer(Napi::Env env, const Ref<cl_context>& context, cl_mem_flags flags,
                         size_t size, const std::optional<Bytes>& host,
                         std::optional<bool> in_huge_pages) {
  if (host && host->size < size) throw std::invalid_argument("The array is too short.");
  void* data = host ? host->data : nullptr;
  auto buffer = in_huge_pages.value_or(false)
                    ? CreateBufferInHugePages(context.get(), flags, size, data)
                    : Own(CL_CREATE(clCreateBuffer, context.get(), flags, size, data));
  if (flags & CL_MEM_USE_HOST_PTR) Instance::Of(env).NoteHostStorage();
  return Handle::Wrap(env, buffer, size);
}

Napi::Value CreateSubBuffer(Napi::Env env, const Ref<cl_mem>& parent, size_t offset, size_t size) {
  const cl_buffer_region region{offset, size};
  const cl_mem_flags inherit = 0;
  return Handle::Wrap(env, Own(CL_CREATE(clCreateSubBuffer, parent.get(), inherit,
                                         CL_BUFFER_CREATE_TYPE_REGION, &region)));
}

// Page-locked memory: a buffer that the driver allocates on the host, mapped for its whole life.
class PinnedMemory {
 public:
  PinnedMemory(cl_context context, Ref<cl_command_queue> queue, size_t size)
      : queue_(std::move(queue)),
        buffer_(Own(CL_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                              size, nullptr))),
        data_(CL_CREATE(clEnqueueMapBuffer, queue_.get(), buffer_.get(), CL_TRUE,
                        CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, nullptr, nullptr)) {}

  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  ~PinnedMemory() {
    GetDriver().clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), data_, 0, nullptr, nullptr);
    GetDriver().clFlush(queue_.get());
  }

  void* data() const { return data_; }

 private:
  Ref<cl_command_queue> queue_;
  Ref<cl_mem> buffer_;
  void* data_;
};

// The map blocks, so `queue` must be idle. The ArrayBuffer is valid only while the handle is.
Napi::Value AllocatePinned(Napi::Env env, const Ref<cl_context>& context,
                           const Ref<cl_command_queue>& queue, size_t size) {
  auto pinned = std::make_shared<PinnedMemory>(context.get(), queue, size);
  std::memset(pinned->data(), 0, size);
  Napi::Object result = Napi::Object::New(env);
  result.Set("memory", Napi::ArrayBuffer::New(env, pinned->data(), size));
  result.Set("handle", Handle::Wrap(env, pinned));
  return result;
}

void Detach(Napi::Env, Napi::Value memory) { memory.As<Napi::ArrayBuffer>().Detach(); }

Napi::Value CreateImage(Napi::Env env, const Ref<cl_context>& context, cl_mem_flags flags,
                        cl_channel_order order, cl_channel_type type, cl_uint dimensions,
                        const Triple& size, Bytes pixels) {
  const cl_image_format format{order, type};
  cl_image_desc shape{};
  shape.image_type = dimensions == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = size[0];
  shape.image_height = size[1];
  shape.image_depth = size[2];
  auto image = Own(CL_CREATE(clCreateImage, context.get(), flags | CL_MEM_COPY_HOST_PTR, &format,
                             &shape, pixels.data));
  return Handle::Wrap(env, image, pixels.size);
}

Napi::Value CreateSampler(Napi::Env env, const Ref<cl_context>& context, bool normalized,
                          cl_addressing_mode addressing, cl_filter_mode filter) {
  return Handle::Wrap(
      env, Own(CL_CREATE(clCreateSampler, context.get(), normalized, addressing, filter)));
}

}  // namespace

void ExportMemory(Napi::Object exports) {
  Export<CreateBuffer>(exports, "createBuffer");
  Export<CreateSubBuffer>(exports, "createSubBuffer");
  Export<AllocatePinned>(exports, "allocatePinned");
  Export<Detach>(exports, "detach");
  Export<CreateImage>(exports, "createImage");
  Export<CreateSampler>(exports, "createSampler");
}

}  // namespace halocline
