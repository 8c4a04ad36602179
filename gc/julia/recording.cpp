#include "julia/recording.h"

#include "julia/holders.h"
#include "julia/memory_ledger.h"
#include "recorder/stopwatch.h"

namespace pagescope::gc::julia {

void Recording::begin_pass(bool is_full_collection) {
  const Stopwatch stopwatch(cost_);
  if (!snapshot_) {
    snapshot_.emplace(request.capture, request.trigger);
    Ledger& ledger = snapshot_->open_ledger();
    read_heap(julia_, [&] { claim_runtime_memory(julia_, ledger); });
    ledger.freeze();
    walk_ = std::make_unique<HeapWalk>(julia_, *snapshot_, request.spelling);
  }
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
  samples_ = surviving_samples(julia_, *walk_);
  std::map<Address, uint64_t> by_tag;
  for (const Address object : awaiting_finalizers(julia_)) ++by_tag[tag_of(object)];
  for (const auto& [tag, count] : by_tag)
    finalized_[type_name(julia_, tag, Spelling::usual)] += count;
  if (!request.holders) return;
  HolderTable table;
  trace_holders(julia_, *walk_, table);
  table.write(*snapshot_);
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
  write_sites(julia_, samples_, *snapshot_);
  snapshot_->commit(exact_);
}

void Recording::fail(const char* reason) noexcept {
  done_ = true;
  guarded([&] { failure_ = reason; }, say);
}

}  // namespace pagescope::gc::julia
