#include "recorder/site_chunks.h"

#include <string>

namespace pagescope::gc {
namespace {

using format::Sites;

constexpr size_t kLocationsAtOnce = 4096;

}  // namespace

SiteChunks::SiteChunks(std::shared_ptr<SiteTable> table, Snapshot& snapshot)
    : table_(std::move(table)),
      snapshot_(snapshot),
      batch_(snapshot, format::ChunkKind::sites),
      was_thinned_(table_->samples.was_thinned()) {}

void SiteChunks::add_survivor(uint64_t page, pagescope_name type, StackId stack, Weight weight) {
  const auto number = static_cast<uint32_t>(stack);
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

void SiteChunks::resolve_new(uint32_t stack_end, const Resolve& resolve) {
  SiteTable& table = *table_;
  std::vector<uint64_t> wanted;
  const auto resolve_wanted = [&] {
    const std::vector<Frames> frames = wanted.empty() ? std::vector<Frames>() : resolve(wanted);
    for (size_t i = 0; i < frames.size(); ++i) {
      if (frames[i].empty()) continue;
      table.first_resolved_[wanted[i]] = table.resolved_.size();
      for (const format::Frame& frame : frames[i])
        table.resolved_.push_back(
            table.frames.pack(frame.function, frame.file, frame.line, frame.is_user_code));
      table.resolved_.push_back(0);
    }
    wanted.clear();
  };
  const size_t most_locations = budget::for_detail() / 400;
  Locations locations;
  for (uint32_t stack = 1; stack < stack_end; ++stack) {
    for (size_t i = table.stacks.read(static_cast<StackId>(stack), locations); i--;) {
      if (table.first_resolved_.find(locations[i])) continue;
      if (table.first_resolved_.size() >= most_locations) {
        table.has_unresolved_ = true;
        continue;
      }
      table.first_resolved_[locations[i]] = 0;
      wanted.push_back(locations[i]);
    }
    if (wanted.size() >= kLocationsAtOnce) resolve_wanted();
  }
  resolve_wanted();
}

void SiteChunks::write_stacks(uint32_t stack_end, bool is_resolved) {
  SiteTable& table = *table_;
  AddressMap<uint32_t> numbers;  // a frame that this forgets is merely listed again
  uint32_t listed = 0;
  format::Stack whole;
  const auto add_frame = [&](uint64_t packed) {
    if (!numbers.find(packed)) {
      const format::Frame frame = table.frames.frame(packed);
      batch_.add(&Sites::frames, frame, frame.function.size() + frame.file.size());
      numbers.remember(packed) = listed++;
    }
    whole.frames.push_back(numbers[packed]);
  };
  Locations locations;
  for (uint32_t stack = 0; stack < stack_end; ++stack) {
    whole.frames.clear();
    const size_t count = table.stacks.read(static_cast<StackId>(stack), locations);
    for (size_t i = 0; i < count; ++i) {
      if (!is_resolved) {
        add_frame(locations[i]);
      } else if (const uint32_t* first = table.first_resolved_.find(locations[i])) {
        for (size_t next = *first; table.resolved_[next]; ++next) add_frame(table.resolved_[next]);
      }
    }
    batch_.add(&Sites::stacks, whole, whole.frames.size() * sizeof(uint32_t));
  }
}

// From a copy, so that no thread that samples waits for the disk.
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
  if (table.frames.has_lost_names() || table.has_unresolved_)
    snapshot_.omit("sites have too many functions to name them all, so some calls have no name");
  if (was_thinned_)
    snapshot_.omit(
        "to stay within its memory budget, the profiler kept fewer samples than --sites asked for, "
        "so the figures of sites are estimates");
  if (table.began_us_)
    snapshot_.omit("sampling began when memory ran low, " +
                   std::to_string(*table.began_us_ / 1000) +
                   " ms in, so sites cover only what was allocated since; --sites covers it all");
}

void SiteChunks::finish(const Resolve& resolve) {
  flush_survivor();
  const std::lock_guard lock(table_->resolving_);
  const uint32_t stack_end = table_->stacks.end();
  if (resolve) resolve_new(stack_end, resolve);
  write_stacks(stack_end, resolve != nullptr);
  write_totals(stack_end);
  batch_.flush();
  // A reader takes the highest rate of any chunk, and only a rate of 1 for exact.
  Sites rate;
  rate.rate = std::max<uint64_t>(table_->rate, was_thinned_ ? 2 : 1);
  snapshot_.add(format::ChunkKind::sites, format::encode(rate));
  tell_what_is_missing();
}

}  // namespace pagescope::gc
