// What a capture says about a snapshot, apart from its pages.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "format/events.h"
#include "format/records.h"

namespace pagescope {

struct SnapshotOrigin {
  std::string path;
  format::Process process;
  size_t snapshot_index = 0;
  format::Commit commit;  // it lists at least one heap, unless it is a sum or has no pages
};

// With what is known about the rest of the run.
struct SnapshotContext : SnapshotOrigin {
  size_t snapshot_count = 0;
  std::vector<std::string> warnings;
  std::optional<format::Ending> death;    // it ran out of memory
  std::optional<format::Ending> failure;  // the profiler stopped early
  std::vector<format::OtherProcess> other_processes;
};

inline bool is_partial(const format::Commit& commit) {
  return commit.heaps.size() == 1 && commit.heaps.front().is_partial;
}

}  // namespace pagescope
