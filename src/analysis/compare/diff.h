// What changed from one snapshot to another, of the same run or of different runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/footprint.h"
#include "analysis/time/time_diff.h"

namespace pagescope {

struct Change {
  uint64_t before = 0;
  uint64_t after = 0;
};

inline uint64_t size_of(const Change& change) {
  return std::max(change.before, change.after) - std::min(change.before, change.after);
}

struct AmountChange : Change {
  std::string key;
  bool estimated = false;
};

struct UsageChange {
  std::string name;
  Change live;
  Change live_bytes;
  Change pinned_bytes;
  bool estimated = false;
};

struct NotComparable {
  std::string what;  // a total's key, "ledger", "ledger." and a part's key, or the name of a list
  std::string why;
};

// The lists hold only what changed, the biggest change first. One that cannot be made is absent.
struct Diff {
  std::vector<AmountChange> totals;  // rss, live and waste, changed or not
  std::optional<std::vector<AmountChange>> ledger;
  std::optional<std::vector<UsageChange>> types;
  std::optional<std::vector<UsageChange>> roots;  // their live bytes include malloc and mappings
  std::optional<std::vector<UsageChange>> holders;
  std::optional<std::vector<UsageChange>> sites;
  std::optional<std::vector<UsageChange>> owners;  // `live` counts their blocks or mappings
  std::optional<TimeDiff> time;
  std::vector<NotComparable> not_comparable;
};

Diff diff_of(const Footprint& before, const Footprint& after);

}  // namespace pagescope
