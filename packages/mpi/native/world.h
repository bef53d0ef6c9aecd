// The ranks of one launch. Nothing here knows Node.
#pragma once

#include <mpi.h>

#include <chrono>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace halocline {

struct Message {
  int peer;
  char* data;
  size_t length;
};

// Messages that MPI has been given. The receives come first.
struct Posted {
  std::vector<MPI_Request> requests;
  std::vector<int> receive_lengths;
};

// What a rank that gave up told the others.
using Note = std::optional<std::string>;

// Any thread may call any member but `Finalize`. One that waits ends early, with the note, if a
// rank gives up; its buffers must then stay valid for good. An error inside MPI ends all ranks, as
// is MPI's default.
class World {
 public:
  World();

  int rank() const { return rank_; }
  int size() const { return size_; }
  int local_rank() const { return local_rank_; }

  // Never waits. MPI matches messages in the order in which they are posted.
  Posted Post(const std::vector<Message>& sends, const std::vector<Message>& receives);
  Note Complete(Posted& posted);
  Note AllGather(const std::string& mine, std::vector<std::string>& all);
  void Fail(const std::string& note);

  // Waits for every rank to leave too, but after a failure no longer than `patience`. Returns
  // whether all did.
  bool Leave(std::chrono::milliseconds patience);
  // After all have left, on the thread that made the world, as the standard demands.
  void Finalize();
  void Abort(int status);

 private:
  Note Wait(std::vector<MPI_Request>& requests, MPI_Status* statuses = MPI_STATUSES_IGNORE);
  void ListenForFailure();

  std::mutex mutex_;
  MPI_Comm data_;
  // Apart from `data_`, on which a failure may leave a collective unfinished.
  MPI_Comm control_;
  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  Note failure_;
  // These outlive a gather that a failure cuts short.
  int own_length_ = 0;
  std::string own_bytes_;
  std::vector<int> lengths_;
  std::vector<int> offsets_;
  std::string gathered_;
};

}  // namespace halocline
