// Linux gives huge pages only to memory that asks for them, which neither Node nor a driver does.
#pragma once

#include <cstddef>

#include "handle.h"

namespace halocline {

// Asks for huge pages under memory that is about to be written in full. A new array has no pages
// yet, and faulting in small ones takes ten times as long as the copy.
void PreferHugePages(void* data, size_t size);

// A buffer over huge pages of its own, for a driver that computes in the memory that it is given.
// `contents` may be null. Where there are no huge pages to ask for, it is an ordinary buffer.
Ref<cl_mem> CreateBufferInHugePages(cl_context context, cl_mem_flags flags, size_t size,
                                    void* contents);

}  // namespace halocline
