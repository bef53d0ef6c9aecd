// What the addon keeps for each JavaScript thread, and how that thread ends safely.
#pragma once

#include <napi.h>

#include <memory>
#include <vector>

#include "background.h"
#include "handle.h"

namespace halocline {

class Instance {
 public:
  Instance(Napi::Env env, bool is_main_thread);

  ~Instance();

  static Instance& Of(Napi::Env env);

  void AddQueue(const Ref<cl_command_queue>& queue);

  // Kernels may now touch JavaScript's memory, so they must end before that memory is freed.
  void NoteHostStorage() { has_host_storage_ = true; }

  // A thread may outlive the main thread's instance, and keeps this.
  Background& background;

 private:
  void End();

  const bool is_main_thread_;
  bool has_host_storage_ = false;
  std::vector<std::weak_ptr<_cl_command_queue>> queues_;
};

// Whether the main thread's environment is being torn down.
bool IsProcessEnding();

}  // namespace halocline
