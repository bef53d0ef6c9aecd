#pragma once

#ifndef _WIN32
#include <signal.h>
#endif

namespace halocline {

// Puts the process's signal handlers back when it goes out of scope. PoCL's LLVM replaces them as
// it starts, which would leave process.on('SIGINT') deaf. Its SIGFPE handler stays: without that,
// an integer division by zero in a kernel kills the process.
class SignalGuard {
#ifndef _WIN32
 public:
  SignalGuard() {
    for (int number = 1; number < NSIG; number++) {
      saved_[number] = number != SIGFPE && sigaction(number, nullptr, &actions_[number]) == 0;
    }
  }

  ~SignalGuard() {
    for (int number = 1; number < NSIG; number++) {
      struct sigaction now;
      if (!saved_[number] || sigaction(number, nullptr, &now) != 0) continue;
      if (now.sa_handler != actions_[number].sa_handler) {
        sigaction(number, &actions_[number], nullptr);
      }
    }
  }

 private:
  struct sigaction actions_[NSIG];
  bool saved_[NSIG] = {};
#endif
};

}  // namespace halocline
