// Splits RSS, as it was before a collection, into parts that add up to it.
//
// An adapter claims what only it can recognise, then calls freeze(). The pages that the hooks see
// afterwards are weighed against that picture.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "format/ledger.h"
#include "format/pages.h"
#include "malloc/survey.h"
#include "recorder/ledger/residency.h"
#include "recorder/ledger/thread_stacks.h"
#include "recorder/memory/budget.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {

class Ledger {
 public:
  Ledger();

  // Returns the resident bytes that it added to the part.
  uint64_t claim(const char* part, Range range);
  // For a part whose place is not known: it is taken out of what stays unexplained.
  void estimate(const char* part, uint64_t bytes) { estimates_[part] += bytes; }
  // A runtime's archive of classes and code, which it maps from a file as it would a library.
  void claim_image(Range range) {
    claim(format::part::kFiles, range);
    code_.push_back(range);
  }
  // Has the range looked at page by page, however little of it is resident.
  void expect_pages_in(Range range) { residency_.expect_pages_in(range); }
  // For a heap in shared memory that is mapped several times, under names that start with `name`.
  void claim_heap_views(std::string_view name) {
    parts_[format::part::kHeap] += residency_.count_views_once(name, format::part::kHeap);
  }
  void note(const char* fact, uint64_t value, bool estimated = false);
  void freeze();

  // If one object has the page to itself, returns how many of its live bytes are not resident.
  uint64_t add_page(const format::PageHeader& page, uint64_t live_bytes);
  // For a stretch of a page that was added, which would otherwise count as garbage.
  void count_as_free(Range range);

  // For a heap that was claimed whole: `live_bytes` count as live, and the rest as garbage.
  void split_heap(uint64_t live_bytes);

  // The rest of this group is for the walk of malloc, after freeze().
  Residency& residency() { return residency_; }
  const std::optional<MallocSurvey>& malloc_survey() const { return malloc_; }
  const ThreadStacks& thread_stacks() const { return threads_; }
  // What was claimed as stacks, and as code or metaspace, as far as the budget allows.
  const std::deque<Range>& task_stacks() const { return task_stacks_; }
  const std::deque<Range>& code() const { return code_; }
  // Blocks in use had this many bytes in the arenas that were not resident.
  void note_absent_blocks(uint64_t bytes) { absent_blocks_ = bytes; }
  void note_family(std::vector<format::ProcessShare> family) { result_.family = std::move(family); }

  // For a collection that we forced, once its finalizers have run.
  void note_released(const std::map<std::string, uint64_t>& finalized);

  format::Ledger finish();
  // For a ledger that was shown no pages.
  format::Ledger finish_without_pages();

 private:
  format::Ledger settle();
  uint64_t take_resident(Range range);
  void settle_malloc();
  void note_container();

  // Read first: the picture below takes memory of its own, which is not in it.
  const std::vector<Range> own_mappings_ = own_mappings();
  const uint64_t borrowed_ = budget::borrowed;
  uint64_t library_bytes_ = 0;
  Residency residency_;
  std::optional<MallocSurvey> malloc_;
  ThreadStacks threads_;
  std::deque<Range> task_stacks_, code_;
  std::map<std::string_view, uint64_t> parts_, estimates_;  // the keys are constants
  // These three are kept out of `parts_` for speed: every page adds to them.
  uint64_t live_ = 0, waste_ = 0, garbage_ = 0;
  uint64_t unplaced_data_ = 0;
  format::Ledger result_;

  // Of malloc's memory. The collector's blocks are taken out as they are seen.
  uint64_t arena_resident_ = 0;
  uint64_t chunks_resident_ = 0;
  uint64_t absent_blocks_ = 0, absent_data_ = 0;  // the second is the collector's part of the first
};

}  // namespace pagescope::gc
