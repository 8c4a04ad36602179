#include "recorder/ledger/ledger.h"

#include <algorithm>
#include <utility>

#include "base/descriptor.h"
#include "base/memory_limit.h"
#include "base/proc.h"
#include "format/native.h"
#include "page_profiler.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc {
namespace {

namespace kind = format::mapping_kind;
namespace part = format::part;

constexpr size_t kMaxFinalizedTypes = 100;

// Takes up to `wanted` out of `pool`.
uint64_t take(uint64_t& pool, uint64_t wanted) {
  wanted = std::min(pool, wanted);
  pool -= wanted;
  return wanted;
}

}  // namespace

Ledger::Ledger() {
  claim(part::kProfiler, own_library());
  library_bytes_ = parts_[part::kProfiler];
  for (const Range range : own_mappings_) claim(part::kProfiler, range);
}

uint64_t Ledger::claim(const char* part, Range range) {
  const std::string_view key = part;
  const bool is_heap = key == part::kFreePages || key == part::kHeap;
  const uint64_t bytes = residency_.claim(range, is_heap ? kind::kHeap : key);
  parts_[key] += bytes;
  const bool is_code = key == part::kCode || key == part::kMetaspace;
  std::deque<Range>* list = key == part::kStacks ? &task_stacks_ : is_code ? &code_ : nullptr;
  if (list && bytes && list->size() * sizeof range < budget::for_detail() / 8)
    list->push_back(range);
  return bytes;
}

void Ledger::note(const char* fact, uint64_t value, bool estimated) {
  result_.facts.push_back({fact, value, estimated});
}

void Ledger::freeze() {
  for (const Mapping& mapping : residency_.mappings()) {
    if (mapping.kind == Mapping::Kind::library) claim(part::kFiles, mapping.range);
    if (mapping.kind == Mapping::Kind::file || mapping.kind == Mapping::Kind::shared)
      claim(part::kMapped, mapping.range);
    if (mapping.kind == Mapping::Kind::code) claim(part::kCode, mapping.range);
  }
  threads_ = find_thread_stacks(residency_);
  for (const ThreadStack& stack : threads_.stacks)
    parts_[part::kStacks] += residency_.claim(stack.range, part::kStacks);
  residency_.freeze();
  malloc_ = survey_malloc(residency_);
  if (!malloc_) return;
  for (const Range range : malloc_->arenas)
    arena_resident_ += residency_.claim(range, kind::kMalloc);
  for (const Range range : malloc_->mapped_chunks)
    chunks_resident_ += residency_.claim(range, kind::kMalloc);
}

// The resident bytes of a block of the collector's, taken from whichever part would have had them.
uint64_t Ledger::take_resident(Range range) {
  const uint64_t resident = residency_.resident_in(range);
  if (malloc_ && is_inside(malloc_->arenas, range.start)) {
    take(malloc_->used_in_arenas, range.size());
    absent_data_ += range.size() - resident;
    return take(arena_resident_, resident);
  }
  // A small block shares its kernel pages with its neighbours, so what it claims goes to a pool.
  chunks_resident_ += residency_.claim(range, kind::kHeap);
  return take(chunks_resident_, resident);
}

uint64_t Ledger::add_page(const format::PageHeader& page, uint64_t live_bytes) {
  if (page.kind == PAGESCOPE_PAGE_DATA && page.address % 2) {
    unplaced_data_ += live_bytes;
    return 0;
  }
  uint64_t resident = take_resident({page.address, page.address + page.length});
  switch (page.kind) {
    case PAGESCOPE_PAGE_FREE:
      parts_[part::kFreePages] += resident;
      return 0;
    case PAGESCOPE_PAGE_LARGE:
    case PAGESCOPE_PAGE_DATA:
      parts_[live_bytes ? part::kLarge : part::kGarbage] += resident;
      return live_bytes - std::min(live_bytes, resident);
    default:
      const bool is_alone = page.kind == PAGESCOPE_PAGE_HUMONGOUS;
      const bool is_kept = page.kind == PAGESCOPE_PAGE_POOL || is_alone;
      const uint64_t live = take(resident, live_bytes);
      live_ += live;
      (live_bytes && is_kept ? waste_ : garbage_) += resident;
      return is_alone ? live_bytes - live : 0;
  }
}

void Ledger::count_as_free(Range range) {
  parts_[part::kFreePages] += take(garbage_, residency_.resident_in(range));
}

void Ledger::split_heap(uint64_t live_bytes) {
  live_ += take(parts_[part::kHeap], live_bytes);
  garbage_ += parts_[part::kHeap];
  parts_.erase(part::kHeap);
  for (const char* key : {part::kLive, part::kGarbage}) estimate(key, 0);
}

void Ledger::note_released(const std::map<std::string, uint64_t>& finalized) {
  result_.rss_after = resident_bytes();
  for (const auto& [type, count] : finalized) result_.finalized.push_back({type, count, false});
  std::stable_sort(result_.finalized.begin(), result_.finalized.end(),
                   [](const auto& a, const auto& b) { return a.value > b.value; });
  result_.finalized.resize(std::min(result_.finalized.size(), kMaxFinalizedTypes));
}

// malloc knows what is in use but not what is resident. Unless its heap was walked, blocks in use
// are taken to be resident, which holds unless native code has large ones that it never touched.
void Ledger::settle_malloc() {
  take(absent_blocks_, absent_data_);
  take(malloc_->used_in_arenas, absent_blocks_);
  uint64_t used = take(arena_resident_, malloc_->used_in_arenas) + chunks_resident_;
  parts_[part::kProfiler] += take(used, borrowed_);
  if (unplaced_data_) parts_[part::kLarge] += take(used, unplaced_data_);
  parts_[part::kMallocUsed] = used;
  parts_[part::kMallocFree] = arena_resident_;
  if (malloc_->untrimmable) {
    take(arena_resident_, *malloc_->untrimmable);
    note(format::fact::kMallocTrimmable, arena_resident_, true);
  }
  if (malloc_->arena_count) note(format::fact::kMallocArenas, *malloc_->arena_count);
}

void Ledger::note_container() {
  const std::optional<ContainerUsage> container = container_usage();
  if (!container) return;
  note(format::fact::kContainerLimit, container->limit);
  note(format::fact::kContainerUsage, container->usage);
  note(format::fact::kContainerPageCache, container->page_cache);
  note(format::fact::kContainerTmpfs, container->tmpfs);
  if (container->kernel) note(format::fact::kContainerKernel, *container->kernel);
}

format::Ledger Ledger::finish() {
  parts_[part::kLive] += live_;
  parts_[part::kWaste] += waste_;
  parts_[part::kGarbage] += garbage_;
  return settle();
}

format::Ledger Ledger::finish_without_pages() {
  // The stacks of tasks have not been claimed, so the total of stacks would be too low.
  parts_[part::kOther] += std::exchange(parts_[part::kStacks], 0);
  parts_.erase(part::kStacks);
  result_.unknown.emplace_back(part::kStacks);
  if (!parts_.count(part::kHeap)) result_.unknown.emplace_back(part::kHeap);
  return settle();
}

format::Ledger Ledger::settle() {
  if (malloc_)
    settle_malloc();
  else
    result_.unknown.insert(result_.unknown.end(), {part::kMallocUsed, part::kMallocFree});
  uint64_t rest = result_.rss = residency_.rss();
  for (const auto& [key, bytes] : parts_) rest -= bytes;
  if (!malloc_) parts_[part::kProfiler] += take(rest, borrowed_);
  note(format::fact::kProfilerPeak, library_bytes_ + budget::most_used, true);
  if (const auto highest = highest_resident_bytes())
    note(format::fact::kHighestRss, std::max(*highest, result_.rss));
  if (!malloc_ && unplaced_data_) estimate(part::kLarge, unplaced_data_);
  for (const auto& [key, bytes] : estimates_) parts_[key] += take(rest, bytes);
  parts_[part::kOther] += rest;

  note_container();
  result_.swapped = residency_.swapped();
  result_.pss = residency_.pss();
  for (const auto& [key, bytes] : parts_) {
    const bool estimated = key == part::kMallocUsed || key == part::kMallocFree ||
                           key == part::kProfiler || estimates_.count(key) ||
                           (key == part::kLarge && unplaced_data_) ||
                           (residency_.is_estimated() && key != part::kFiles);
    result_.parts.push_back({std::string(key), bytes, estimated});
  }
  return result_;
}

}  // namespace pagescope::gc
