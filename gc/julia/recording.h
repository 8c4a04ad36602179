// One snapshot, from the collection that it is taken in until it is written.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "julia/heap_walk.h"
#include "julia/sites.h"
#include "recorder/session.h"

namespace pagescope::gc::julia {

struct Request : SnapshotRequest {
  Spelling spelling = Spelling::usual;
  // How long to wait for other threads to reach a safepoint. Without it, as long as GC.gc() would.
  std::optional<std::chrono::milliseconds> patience = std::nullopt;
};

class Recording {
 public:
  Recording(const Runtime& julia, Request wanted) : request(std::move(wanted)), julia_(julia) {}

  // With the world stopped: as the collection starts, as each pass starts to mark, and as it starts
  // to sweep.
  void begin();
  void begin_pass(bool is_full_collection) noexcept;
  void sweep();
  // Runs the finalizers that a collection of ours held back, to see what they release.
  void release_finalizers();
  void write();

  void fail(const char* reason) noexcept;
  bool has_begun() const { return snapshot_.has_value(); }
  bool is_done() const { return done_; }
  // What it has cost the program so far.
  std::chrono::microseconds cost() const { return cost_; }

  const Request request;

 private:
  void last_pass();
  void count_finalized();

  const Runtime& julia_;
  std::optional<Snapshot> snapshot_;
  std::unique_ptr<HeapWalk> walk_;
  SnapshotSites sites_;
  std::map<std::string, uint64_t> finalized_;
  bool is_last_pass_ = false;
  bool exact_ = false;
  bool done_ = false;
  std::string failure_;
  std::chrono::microseconds cost_{};
};

// Runs `work` with faults turned into a Failure.
template <class Work>
void read_heap(const Runtime& julia, Work work) {
  if (!julia.survives(work)) throw Failure("the heap of this Julia build could not be read");
}

}  // namespace pagescope::gc::julia
