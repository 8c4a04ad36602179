#include "recorder/recording.h"

#include <array>
#include <cstdlib>
#include <cstring>

#include "malloc/native_memory.h"
#include "recorder/session/family.h"
#include "recorder/tracing/holder_chunks.h"

namespace pagescope::gc {

namespace {

// As they were when the profiler was loaded: the program may change its environment later.
const std::array<std::pair<const char*, const char*>, 2> kMallocOptions{
    {{"MALLOC_ARENA_MAX", getenv("MALLOC_ARENA_MAX")}, {"MALLOC_CONF", getenv("MALLOC_CONF")}}};
constexpr size_t kLongestOption = 1000;

}  // namespace

Recording::Recording(Adapter& adapter, SnapshotRequest wanted)
    : request(std::move(wanted)),
      snapshot(request.capture, format::name_of(request.trigger)),
      adapter_(adapter) {}

void Recording::on_stop() noexcept {
  has_stopped_ = true;
  attempt([&] {
    Ledger& ledger = snapshot.open_ledger();
    for (const auto& heap : heaps_) {
      snapshot.add_heap(heap->traits());
      heap->claim_memory(ledger);
    }
    ledger.freeze();
    for (const auto& [name, value] : kMallocOptions)
      if (value) snapshot.add_option({name, {value, strnlen(value, kLongestOption)}});
    if (request.holders) snapshot.open_offers();
  });
}

void Recording::on_marked(bool exact) noexcept {
  has_walked_ = true;
  exact_ = exact;
  attempt([&] {
    if (const auto table = shared_sampled_table();
        table && request.capture->stacks.claim_for(table->id))
      sites_.emplace(table, snapshot, request.holders);
    for (size_t id = 0; id < heaps_.size(); ++id) {
      heaps_[id]->walk();
      serializers_[id].flush();
      if (const auto locator = sites_ ? heaps_[id]->sample_locator() : nullptr)
        sites_->add_survivors(*locator);
    }
    // A snapshot of every collection has to be quick.
    if (request.trigger != Trigger::gc || request.holders)
      native_ = read_native_memory(snapshot, sites_ ? &*sites_ : nullptr, owned_);
    snapshot.close_offers();
  });
}

void Recording::on_traceable() noexcept {
  attempt([&] {
    if (!request.holders) return;
    HolderChunks holders(snapshot, owned_, sites_ ? sites_->held_samples() : nullptr);
    for (const auto& heap : heaps_)
      if (heap->trace(holders)) holders.end_trace();
  });
  heaps_.clear();
  serializers_.clear();
  owned_ = {};
  if (sites_) sites_->forget_held_samples();
}

bool Recording::finish() {
  attempt([&] {
    if (sites_) sites_->finish(*request.capture, adapter_.frame_resolver());
    if (!native_) return;
    snapshot.add(format::ChunkKind::native, format::encode(*std::exchange(native_, {})));
    snapshot.ledger()->note_family(read_family());
  });
  const Stopwatch stopwatch(cost_);
  return snapshot.hand_over(exact_);
}

bool record(Adapter& adapter, const SnapshotRequest& request) {
  const OwnWork own_work;
  const auto recording = std::make_shared<Recording>(adapter, request);
  adapter.pause(recording);
  return recording->finish();
}

}  // namespace pagescope::gc
