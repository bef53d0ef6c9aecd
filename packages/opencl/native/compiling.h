// PoCL frees a program under its compiler's lock, which a build holds for seconds. So while any
// build is under way, releases are left to the thread of the last one to end.
#pragma once

#include <functional>

namespace halocline {

// Marks a build for as long as it lives.
class Compiling {
 public:
  Compiling();
  Compiling(const Compiling&) = delete;
  ~Compiling();
};

void AfterCompiling(std::function<void()> release);

}  // namespace halocline
