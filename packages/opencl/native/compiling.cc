#include "compiling.h"

#include <mutex>
#include <vector>

namespace halocline {
namespace {

struct State {
  std::mutex mutex;
  int builds = 0;
  std::vector<std::function<void()>> releases;
};

// Never destroyed, since a build may end while the process does.
State& state = *new State;

}  // namespace

Compiling::Compiling() {
  std::lock_guard lock(state.mutex);
  state.builds++;
}

Compiling::~Compiling() {
  std::vector<std::function<void()>> due;
  {
    std::lock_guard lock(state.mutex);
    if (--state.builds == 0) due.swap(state.releases);
  }
  for (const auto& release : due) release();
}

void AfterCompiling(std::function<void()> release) {
  {
    std::lock_guard lock(state.mutex);
    if (state.builds > 0) return state.releases.push_back(std::move(release));
  }
  release();
}

}  // namespace halocline
