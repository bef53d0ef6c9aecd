#include "world.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace halocline {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

constexpr int kTag = 0;

// MPI counts with `int`, so a longer message travels as several.
constexpr size_t kMostBytes = size_t{1} << 30;

// MPI makes progress only while it is called, and waking from a sleep takes as long as a message.
// So a wait spins at first, yielding to any thread that has work, and only a long one sleeps.
class Backoff {
 public:
  void Pause() const {
    const auto waited = std::chrono::duration_cast<microseconds>(Clock::now() - started_);
    if (waited < microseconds(4000)) return std::this_thread::yield();
    std::this_thread::sleep_for(std::min(waited / 16, microseconds(1000)));
  }

 private:
  const Clock::time_point started_ = Clock::now();
};

template <typename Post>
void PostAll(const std::vector<Message>& messages, std::vector<MPI_Request>& requests, Post post) {
  for (const Message& message : messages) {
    for (size_t start = 0; start < message.length; start += kMostBytes) {
      const int count = static_cast<int>(std::min(kMostBytes, message.length - start));
      post(message.data + start, count, message.peer, &requests.emplace_back());
    }
  }
}

}  // namespace

World::World() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided < MPI_THREAD_SERIALIZED) {
    throw std::runtime_error("This MPI library was built without MPI_THREAD_SERIALIZED.");
  }
  MPI_Comm_dup(MPI_COMM_WORLD, &data_);
  MPI_Comm_dup(MPI_COMM_WORLD, &control_);
  MPI_Comm_rank(data_, &rank_);
  MPI_Comm_size(data_, &size_);
  MPI_Comm machine;
  MPI_Comm_split_type(data_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank_);
  MPI_Comm_free(&machine);
}

Posted World::Post(const std::vector<Message>& sends, const std::vector<Message>& receives) {
  const std::lock_guard lock(mutex_);
  Posted posted;
  if (failure_) return posted;
  PostAll(receives, posted.requests, [&](char* data, int count, int peer, MPI_Request* request) {
    MPI_Irecv(data, count, MPI_BYTE, peer, kTag, data_, request);
    posted.receive_lengths.push_back(count);
  });
  PostAll(sends, posted.requests, [&](char* data, int count, int peer, MPI_Request* request) {
    MPI_Isend(data, count, MPI_BYTE, peer, kTag, data_, request);
  });
  return posted;
}

Note World::Complete(Posted& posted) {
  std::vector<MPI_Status> statuses(posted.requests.size());
  if (Note note = Wait(posted.requests, statuses.data())) return note;
  const std::lock_guard lock(mutex_);
  if (posted.requests.empty()) return failure_;
  // MPI itself objects only to a message that is too long.
  for (size_t index = 0; index < posted.receive_lengths.size(); index++) {
    int length = 0;
    MPI_Get_count(&statuses[index], MPI_BYTE, &length);
    if (length == posted.receive_lengths[index]) continue;
    throw std::length_error("Rank " + std::to_string(statuses[index].MPI_SOURCE) + " sent " +
                            std::to_string(length) + " bytes where " +
                            std::to_string(posted.receive_lengths[index]) + " were expected.");
  }
  return std::nullopt;
}

Note World::AllGather(const std::string& mine, std::vector<std::string>& all) {
  std::vector<MPI_Request> request(1);
  {
    const std::lock_guard lock(mutex_);
    if (failure_) return failure_;
    own_bytes_ = mine;
    own_length_ = static_cast<int>(mine.size());
    lengths_.resize(size_);
    MPI_Iallgather(&own_length_, 1, MPI_INT, lengths_.data(), 1, MPI_INT, data_, &request[0]);
  }
  if (Note note = Wait(request)) return note;

  const size_t total = std::accumulate(lengths_.begin(), lengths_.end(), size_t{0});
  if (total > kMostBytes) throw std::length_error("The ranks have over 1 GiB to tell each other.");
  offsets_.resize(size_);
  std::exclusive_scan(lengths_.begin(), lengths_.end(), offsets_.begin(), 0);
  gathered_.resize(total);
  {
    const std::lock_guard lock(mutex_);
    MPI_Iallgatherv(own_bytes_.data(), own_length_, MPI_BYTE, gathered_.data(), lengths_.data(),
                    offsets_.data(), MPI_BYTE, data_, &request[0]);
  }
  if (Note note = Wait(request)) return note;
  for (int peer = 0; peer < size_; peer++)
    all.push_back(gathered_.substr(offsets_[peer], lengths_[peer]));
  return std::nullopt;
}

void World::Fail(const std::string& note) {
  const std::lock_guard lock(mutex_);
  if (failure_) return;
  failure_ = note;
  for (int peer = 0; peer < size_; peer++) {
    if (peer == rank_) continue;
    MPI_Request request;
    MPI_Isend(failure_->data(), static_cast<int>(failure_->size()), MPI_BYTE, peer, kTag, control_,
              &request);
    MPI_Request_free(&request);
  }
}

bool World::Leave(std::chrono::milliseconds patience) {
  MPI_Request request;
  {
    const std::lock_guard lock(mutex_);
    MPI_Ibarrier(control_, &request);
  }
  auto deadline = Clock::time_point::max();
  for (const Backoff backoff; Clock::now() < deadline; backoff.Pause()) {
    const std::lock_guard lock(mutex_);
    int is_done = 0;
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    ListenForFailure();
    if (is_done) return true;
    if (failure_) deadline = std::min(deadline, Clock::now() + patience);
  }
  return false;
}

void World::Finalize() {
  const std::lock_guard lock(mutex_);
  // It may hang on the requests that a failure left open.
  if (!failure_) MPI_Finalize();
}

void World::Abort(int status) {
  const std::lock_guard lock(mutex_);
  MPI_Abort(MPI_COMM_WORLD, status);
}

Note World::Wait(std::vector<MPI_Request>& requests, MPI_Status* statuses) {
  for (const Backoff backoff;; backoff.Pause()) {
    const std::lock_guard lock(mutex_);
    int is_done = 0;
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &is_done, statuses);
    if (is_done) return std::nullopt;
    ListenForFailure();
    if (failure_) return failure_;
  }
}

void World::ListenForFailure() {
  if (failure_) return;
  int has_arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, kTag, control_, &has_arrived, &status);
  if (!has_arrived) return;
  int length = 0;
  MPI_Get_count(&status, MPI_BYTE, &length);
  failure_ = std::string(length, '\0');
  MPI_Recv(failure_->data(), length, MPI_BYTE, status.MPI_SOURCE, kTag, control_,
           MPI_STATUS_IGNORE);
}

}  // namespace halocline
