#include "recorder/sampling/site_chunks.h"

#include <string>

namespace pagescope::gc {
namespace {

using format::Sites;

}  // namespace

SiteChunks::SiteChunks(std::shared_ptr<SiteTable> table, SnapshotWriter& snapshot,
                       bool wants_holders)
    : table_(std::move(table)),
      snapshot_(snapshot),
      batch_(snapshot, format::ChunkKind::sites),
      was_downsampled_(table_->samples.was_downsampled()) {
  if (wants_holders) held_.emplace();
}

const HeldSamples* SiteChunks::held_samples() {
  if (!held_ || !held_->seal()) return nullptr;
  if (held_->was_downsampled() && table_->rate == 1)
    snapshot_.omit("to stay within its memory budget, the profiler estimated each holder's sites");
  return &*held_;
}

void SiteChunks::add_survivor(uint64_t object, uint64_t page, pagescope_name type, StackId stack,
                              Weight weight) {
  const auto number = static_cast<uint32_t>(stack);
  if (held_ && object) held_->add(object, {page, type, number, weight.count, weight.bytes});
  if (survivor_.page != page || survivor_.type != type || survivor_.stack != number) {
    flush_survivor();
    survivor_ = {page, type, number, 0, 0};
  }
  survivor_.count += weight.count;
  survivor_.bytes += weight.bytes;
}

void SiteChunks::flush_survivor() {
  if (survivor_.page) batch_.add(&Sites::survivors, std::exchange(survivor_, {}));
}

void SiteChunks::add_survivors(SampleLocator& locator) {
  locate_samples(*table_, locator, [&](const Sample& sample, const Placement& place) {
    if (!place.is_live) return;
    add_survivor(place.object, place.page, place.name, sample.stack(), place.weight_of(sample));
    if (place.data_bytes)
      add_survivor(place.object, place.data_page, place.name, sample.stack(),
                   {0, sample.weight * static_cast<double>(place.data_bytes)});
  });
}

// From a copy, so that no thread that samples waits while we compress.
void SiteChunks::write_totals(uint32_t stack_end) {
  std::vector<std::pair<uint64_t, Weight>> totals;
  {
    const std::lock_guard lock(table_->mutex_);
    totals.reserve(table_->allocated_.size());
    table_->allocated_.for_each([&](uint64_t key, Weight sum) { totals.emplace_back(key, sum); });
    if (table_->has_merged_totals_)
      snapshot_.omit("there are too many totals of allocations, so some have no line or type");
  }
  std::sort(totals.begin(), totals.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  uint32_t named = 0;
  pagescope_name name = 0;
  for (const auto& [key, sum] : totals) {
    const uint32_t type = (key >> 32) - 1;
    if (std::exchange(named, type) != type) name = snapshot_.intern(table_->types_[type]);
    if (const auto stack = static_cast<uint32_t>(key); stack < stack_end)
      batch_.add(&Sites::allocated, format::Sampled{0, name, stack, sum.count, sum.bytes});
  }
}

void SiteChunks::tell_what_is_missing() {
  const SiteTable& table = *table_;
  if (table.stacks.has_cut_stacks())
    snapshot_.omit(
        "sites reached the limit of 100,000 stacks, or the memory for them, so later stacks keep "
        "only their innermost calls, or none");
  if (table.stack_chunks.has_lost_frames())
    snapshot_.omit("sites have too many functions to name them all, so some calls have no name");
  if (was_downsampled_)
    snapshot_.omit(
        "to stay within its memory budget, the profiler kept fewer samples than --sites asked for, "
        "so the figures of sites are estimates");
  if (table.began_us_)
    snapshot_.omit("sampling began when memory ran low, " +
                   std::to_string(*table.began_us_ / 1000) +
                   " ms in, so sites cover only what was allocated since; --sites covers it all");
}

void SiteChunks::finish(CaptureWriter& capture, const ResolveFrames& resolve) {
  flush_survivor();
  const std::optional<uint32_t> stacks =
      table_->stack_chunks.write_new(capture.stacks, resolve, [&](const format::Stacks& record) {
        return capture.offer(format::ChunkKind::stacks, 0, format::encode(record));
      });
  if (!stacks) return snapshot_.drop();
  write_totals(*stacks);
  table_->finalizers.for_each([&](std::string_view type, StackId stack, uint64_t count) {
    if (const auto number = static_cast<uint32_t>(stack); number < *stacks)
      batch_.add(&Sites::finalizable,
                 format::Sampled{0, snapshot_.intern(type), number, static_cast<double>(count), 0});
  });
  batch_.flush();
  // A reader takes the highest rate of any chunk, and only a rate of 1 for exact.
  Sites rate;
  rate.shared_stacks = *stacks;
  rate.rate = std::max<uint64_t>(table_->mean_rate, was_downsampled_ ? 2 : 1);
  snapshot_.add(format::ChunkKind::sites, format::encode(rate));
  tell_what_is_missing();
}

}  // namespace pagescope::gc
