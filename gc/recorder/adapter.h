// The questions that the recorder asks about a runtime. An adapter answers them, and tells the
// Recording when its runtime reaches each step of a collection. doc/adding-a-runtime.md has more.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/error.h"
#include "format/heap.h"
#include "recorder/ledger/ledger.h"
#include "recorder/output/serializer.h"
#include "recorder/output/snapshot_writer.h"
#include "recorder/sampling/sampling.h"
#include "recorder/sampling/site_chunks.h"
#include "recorder/time/stack_reader.h"
#include "recorder/tracing/holder_sink.h"

namespace pagescope::gc {

class Recording;

// Where a heap's answers go.
struct HeapOutput {
  SnapshotWriter& snapshot;
  Serializer& pages;                 // for the hooks of page_profiler.h
  std::optional<SiteChunks>& sites;  // from the walk on, if allocations are being sampled
  bool wants_holders;
};

// One allocator's pages, for the length of one snapshot. The recorder calls these in their order.
class Heap {
 public:
  explicit Heap(const HeapOutput& output) : out(output) {}
  Heap(const Heap&) = delete;
  virtual ~Heap() = default;

  virtual format::HeapTraits traits() const = 0;
  // Claims the memory beside its pages that only this runtime can point to, such as stacks.
  virtual void claim_memory(Ledger& /*ledger*/) {}
  // Writes every page to `out.pages`.
  virtual void walk() = 0;
  virtual std::unique_ptr<SampleLocator> sample_locator() { return nullptr; }
  // Runs a Tracer over its named roots. Returns false if it could not.
  virtual bool trace(HolderSink& /*sink*/) { return false; }

 protected:
  const HeapOutput out;
};

// One for the life of the process: it is never destroyed.
class Adapter {
 public:
  virtual RuntimeName name() const = 0;
  // Whether it can run out of memory that the system would still have given it.
  virtual bool has_own_limits() const { return false; }

  // Stops the world, adds the heaps to `recording`, and tells it of each step. It may throw
  // CannotCollect.
  virtual void pause(const std::shared_ptr<Recording>& recording) = 0;

  // The next two are called from any thread, while the program runs.
  // Makes a thread that may call pause() call Session::serve() soon.
  virtual void request_safepoint() {}
  // Claims what can be read safely without stopping anything.
  virtual void sketch_memory(Ledger& /*ledger*/) {}

  // For stacks whose locations are not frames yet. It is called after the pause.
  virtual ResolveFrames frame_resolver() { return nullptr; }
  // On a thread that may call pause(), as the sampling of time is about to begin.
  virtual StackReader& stack_reader(TimeMode /*mode*/) {
    throw Error("time cannot be sampled in this runtime");
  }
  // Calls `wait`, which may take long and does not throw, while the other threads go on.
  virtual void while_blocked(const std::function<void()>& wait) { wait(); }

 protected:
  ~Adapter() = default;
};

}  // namespace pagescope::gc
