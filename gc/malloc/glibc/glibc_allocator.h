// glibc's malloc, read with no hook on allocation.
#pragma once

#include <vector>

#include "malloc/allocator.h"
#include "malloc/glibc/arenas.h"
#include "recorder/marking/address_set.h"

namespace pagescope::gc {

class GlibcAllocator final : public Allocator {
 public:
  explicit GlibcAllocator(const LoadedFile& libc);

  std::optional<MallocSurvey> survey(Residency& residency) override;
  std::optional<uint64_t> bytes_in_use() override;
  const char* lock() override;
  const char* walk(const MallocSurvey& survey, BlockSink& sink) override;
  BlockFacts facts_of(uint64_t start) const override;
  void unlock() noexcept override;

 private:
  bool is_cached(uint64_t block) const;
  bool walk_heap(Range heap, const glibc::Arena& arena, AddressSet* in_fast_bins,
                 BlockSink& sink) const;

  const uint64_t cache_key_;  // what a thread's cache writes in the second word of its blocks
  const std::optional<glibc::Arena> main_;
  std::vector<glibc::Arena> locked_;
};

}  // namespace pagescope::gc
