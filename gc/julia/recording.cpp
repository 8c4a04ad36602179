#include "julia/recording.h"

#include "julia/holders.h"
#include "julia/memory_ledger.h"
#include "recorder/address_set.h"
#include "recorder/holder_chunks.h"
#include "recorder/stopwatch.h"

namespace pagescope::gc::julia {

void Recording::begin() {
  if (snapshot_) return;
  const Stopwatch stopwatch(cost_);
  snapshot_.emplace(request.capture, request.trigger);
  Ledger& ledger = snapshot_->open_ledger();
  read_heap(julia_, [&] { claim_runtime_memory(julia_, ledger); });
  ledger.freeze();
  walk_ = std::make_unique<HeapWalk>(julia_, *snapshot_, request.spelling);
}

void Recording::begin_pass(bool is_full_collection) noexcept {
  // Only after a full sweep does marking start from nothing. Otherwise a full collection goes
  // twice.
  exact_ = load<int>(julia_.symbol.prev_sweep_full);
  is_last_pass_ = exact_ || !is_full_collection;
}

void Recording::sweep() {
  const Stopwatch stopwatch(cost_);
  read_heap(julia_, [&] { is_last_pass_ ? last_pass() : walk_->first_of_two_passes(); });
  done_ = is_last_pass_;
  if (done_) walk_.reset();
}

void Recording::last_pass() {
  walk_->last_pass();
  sites_.add_survivors(julia_, *walk_, *snapshot_);
  count_finalized();
  if (!request.holders) return;
  HolderChunks holders(*snapshot_);
  trace_holders(julia_, *walk_, holders);
  holders.flush();
}

void Recording::count_finalized() {
  constexpr size_t kMostTypes = 1000;
  AddressSet counted;
  std::map<Address, uint64_t> by_tag;
  for_each_awaiting_finalizer(julia_, [&](Address object) {
    const bool has_room = by_tag.size() < kMostTypes || by_tag.count(tag_of(object));
    if (counted.insert(object)) ++by_tag[has_room ? tag_of(object) : 0];
  });
  for (const auto& [tag, count] : by_tag)
    finalized_[tag ? type_name(julia_, tag, Spelling::usual) : "(other types)"] += count;
}

void Recording::release_finalizers() {
  const auto before = finalized_.empty() ? std::nullopt : malloc_bytes_in_use();
  julia_.call.enable_finalizers(julia_.call.current_task(), 1);
  if (!done_ || !failure_.empty()) return;
  Ledger& ledger = *snapshot_->ledger();
  // Julia runs none while this thread holds a lock, as it does in the event loop.
  if (items_of(julia_.symbol.to_finalize, julia_.list).count) {
    finalized_.clear();
  } else if (before) {
    const uint64_t after = std::min(*before, *malloc_bytes_in_use());
    ledger.note(format::fact::kFinalizerBytes, *before - after, true);
  }
  ledger.note_released(finalized_);
}

void Recording::write() {
  const Stopwatch stopwatch(cost_);
  if (!failure_.empty()) throw Failure(failure_);
  sites_.write(julia_);
  snapshot_->commit(exact_);
}

void Recording::fail(const char* reason) noexcept {
  done_ = true;
  guarded([&] { failure_ = reason; }, say);
}

}  // namespace pagescope::gc::julia
