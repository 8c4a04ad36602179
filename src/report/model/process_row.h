// One of the processes in a merged report.
#pragma once

#include <optional>
#include <string>

#include "analysis/verdict/verdict.h"

namespace pagescope {

struct ProcessRow {
  format::Process process;
  std::string file;
  size_t snapshot_index = 0;
  std::optional<Bytes> rss;
  Bytes live_bytes = 0;
  Bytes waste_bytes = 0;
  Cause cause = Cause::unknown;
  Bytes cause_bytes = 0;            // 0 if nothing is wrong
  std::optional<Cause> peak_cause;  // if its peak was well above this snapshot
};

}  // namespace pagescope
