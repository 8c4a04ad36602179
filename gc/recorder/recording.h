// The one sequence that every snapshot follows: the ledger, then pages and samples, then malloc,
// then holders, then stacks and the commit.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "format/trigger.h"
#include "recorder/adapter.h"
#include "recorder/guard.h"
#include "recorder/host/stopwatch.h"
#include "recorder/memory/own_heap.h"
#include "recorder/time/own_work.h"

namespace pagescope::gc {

using format::Trigger;

struct SnapshotRequest {
  std::shared_ptr<CaptureWriter> capture;
  Trigger trigger;
  bool holders = false;
};

// Only the constructor and finish() throw, so a collector's hook may call the rest. After a failure
// they do nothing, and finish() reports it.
class Recording {
 public:
  Recording(Adapter& adapter, SnapshotRequest wanted);

  // Before any step. The heap lives until on_traceable() returns. Null after a failure.
  template <class Kind, class... Arguments>
  Kind* add_heap(Arguments&&... arguments) noexcept {
    Kind* added = nullptr;
    attempt([&] {
      Serializer& pages = serializers_.emplace_back(snapshot, heaps_.size());
      heaps_.push_back(std::make_unique<Kind>(HeapOutput{snapshot, pages, sites_, request.holders},
                                              std::forward<Arguments>(arguments)...));
      added = static_cast<Kind*>(heaps_.back().get());
    });
    return added;
  }

  // The steps, in their order.
  // The world has stopped, and nothing has been freed.
  void on_stop() noexcept;
  // The marks are final, and nothing has been swept. `exact` says that everything was marked.
  void on_marked(bool exact) noexcept;
  // References may be followed.
  void on_traceable() noexcept;

  // For work of the adapter's own between the steps. It counts as the snapshot's cost.
  template <class Work>
  void attempt(Work&& work) noexcept {
    if (has_failed_) return;
    const Stopwatch stopwatch(cost_);
    const OwnWork own_work;
    const Recycling recycling;
    guarded(work, [&](const char* reason) {
      has_failed_ = true;
      snapshot.fail(reason);
    });
  }

  // After the pause: hands the rest to the writer's thread. Returns false if the disk was too slow
  // to take this snapshot.
  bool finish();

  bool has_stopped() const { return has_stopped_; }
  // Whether it still waits for on_marked().
  bool needs_marks() const { return !has_walked_ && !has_failed_; }
  bool is_exact() const { return exact_; }
  // What it has cost the program so far.
  std::chrono::microseconds cost() const { return cost_; }

  const SnapshotRequest request;
  SnapshotWriter snapshot;

 private:
  Adapter& adapter_;
  std::optional<SiteChunks> sites_;
  std::optional<format::Native> native_;
  OwnedBytes owned_;
  std::deque<Serializer> serializers_;
  std::vector<std::unique_ptr<Heap>> heaps_;
  bool has_stopped_ = false, has_walked_ = false, has_failed_ = false, exact_ = false;
  std::chrono::microseconds cost_{};
};

// Pauses the runtime for one snapshot, and finishes it. Returns what Recording::finish does.
bool record(Adapter& adapter, const SnapshotRequest& request);

}  // namespace pagescope::gc
