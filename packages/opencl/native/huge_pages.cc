#include "huge_pages.h"

#include <atomic>
#include <cstdint>
#include <cstring>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace halocline {

#ifdef MADV_HUGEPAGE

namespace {

// Fresh pages, for as long as this lives.
class Mapping {
 public:
  explicit Mapping(size_t size)
      : size_(size),
        start_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) throw CallFailure("mmap", CL_OUT_OF_HOST_MEMORY);
  }

  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  ~Mapping() { munmap(start_, size_); }

  char* start() const { return static_cast<char*>(start_); }

 private:
  size_t size_;
  void* start_;
};

// Where the next buffer starts in its mapping. Buffers that started alike would compete for the
// same cache sets. None starts near a page's edge, as large arrays do: memcpy is four times slower
// to a place that lies just past its source's within a page.
size_t NextStagger() {
  constexpr size_t kPage = 4096;
  constexpr size_t kWidestType = 128;
  static std::atomic<size_t> count{0};
  // Neighbours lie well apart, or a load would seem to depend on the store just before it.
  const size_t place = count++ * 5 % 16;
  return kPage / 4 + place * (9 * kPage + kWidestType);
}

void CL_CALLBACK DeleteMapping(cl_mem, void* mapping) { delete static_cast<Mapping*>(mapping); }

}  // namespace

void PreferHugePages(void* data, size_t size) {
  constexpr uintptr_t kHugePage = 2 << 20;
  const uintptr_t address = reinterpret_cast<uintptr_t>(data);
  const uintptr_t start = (address + kHugePage - 1) / kHugePage * kHugePage;
  const uintptr_t end = (address + size) / kHugePage * kHugePage;
  if (start < end) madvise(reinterpret_cast<void*>(start), end - start, MADV_HUGEPAGE);
}

Ref<cl_mem> CreateBufferInHugePages(cl_context context, cl_mem_flags flags, size_t size,
                                    void* contents) {
  const size_t stagger = NextStagger();
  auto mapping = std::make_unique<Mapping>(stagger + size);
  PreferHugePages(mapping->start(), stagger + size);
  char* storage = mapping->start() + stagger;
  if (contents) std::memcpy(storage, contents, size);

  const cl_mem_flags in_place = (flags & ~CL_MEM_COPY_HOST_PTR) | CL_MEM_USE_HOST_PTR;
  auto buffer = Own(CL_CREATE(clCreateBuffer, context, in_place, size, storage));
  // Only the driver knows when the last command that uses the buffer has ended.
  CL_CALL(clSetMemObjectDestructorCallback, buffer.get(), DeleteMapping, mapping.get());
  mapping.release();
  return buffer;
}

#else

void PreferHugePages(void*, size_t) {}

Ref<cl_mem> CreateBufferInHugePages(cl_context context, cl_mem_flags flags, size_t size,
                                    void* contents) {
  return Own(CL_CREATE(clCreateBuffer, context, flags, size, contents));
}

#endif

}  // namespace halocline
