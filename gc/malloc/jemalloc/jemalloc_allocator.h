// jemalloc 5. Its totals come from its own statistics, and its blocks from its map of extents.
#pragma once

#include <vector>

#include "malloc/allocator.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc {

// It takes no lock. That is safe because jemalloc, as it is set by default, unmaps nothing.
class JemallocAllocator final : public Allocator {
 public:
  // `control` is the address of mallctl.
  JemallocAllocator(const LoadedFile& library, uint64_t control);

  std::optional<MallocSurvey> survey(Residency& residency) override;
  std::optional<uint64_t> bytes_in_use() override;
  const char* walk(const MallocSurvey& survey, BlockSink& sink) override;
  BlockFacts facts_of(uint64_t start) const override;

 private:
  struct Extent;
  using Control = int(const char* name, void* value, size_t* size, void* given, size_t given_size);

  template <class Value>
  std::optional<Value> ask(const std::string& question) const;
  uint64_t find_map(const LoadedFile& library) const;
  const Extent* extent_at(uint64_t address) const;
  template <class Visit>
  void for_each_extent(Range range, Visit visit) const;
  uint64_t region_size_of(const Extent& extent) const;
  void walk_slab(const Extent& slab, uint64_t region_size, BlockSink& sink) const;

  Control* const control_;
  std::vector<uint64_t> region_sizes_;  // by size class
  uint64_t map_ = 0;                    // 0 if its layout is not the one that we know
};

}  // namespace pagescope::gc
