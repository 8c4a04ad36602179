// Which lines made the survivors, and everything else that was allocated.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "analysis/blame/portions.h"
#include "analysis/blame/selection.h"
#include "analysis/blame/usage.h"

namespace pagescope {

struct LineUsage : SiteUsage {
  std::vector<TypeShare> types;
};

struct Allocated {
  std::string type;
  Site site;  // only in Allocations::by_line
  uint64_t count = 0;
  Bytes bytes = 0;
};

// Dead or alive, since sampling began. The lists have the most bytes first.
struct Allocations {
  uint64_t count = 0;
  Bytes bytes = 0;
  std::vector<Allocated> by_type;
  std::vector<Allocated> by_line;  // and type
};

// All are empty if there are no samples. The lines have the most live and pinned bytes first.
std::vector<LineUsage> usage_by_site(const Snapshot& snapshot, const Selection& selection = {});
// Only of what is held at the chosen branches. `branches` is indexed like Snapshot::branches.
std::vector<LineUsage> usage_by_site_at(const Snapshot& snapshot,
                                        const std::vector<bool>& branches);
std::vector<std::vector<SiteUsage>> sites_by_type(const Snapshot& snapshot);  // by TypeId
// Dead objects have no holder, so only the selection's type applies.
Allocations allocations_of(const Snapshot& snapshot, const Selection& selection = {});

// The lines that gave objects a finalizer, by bare type name. Their `bytes` are 0.
std::vector<Allocated> finalizable_of(const Snapshot& snapshot);

Site site_of(const format::Stack& stack, const std::vector<format::Frame>& frames);

}  // namespace pagescope
