// Who is to blame for a cause, and what to do about it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/blame/usage.h"

namespace pagescope {

// A known mistake that the evidence fits. Its sentences may hold any bytes.
struct Match {
  std::string pattern;
  std::string evidence, fix;
  Bytes saving = 0;
  bool is_at_most = false;  // so the saving depends on what the profiler cannot see
  // The line to blame, where the pattern knows better than the samples.
  std::optional<Site> site = std::nullopt;
  // Or a type: the line to blame is then the one that gave most of its objects a finalizer, in any
  // process of the run.
  std::string site_of_type{};
};

// A place where memory piles up.
struct Suspect {
  std::string path;
  uint32_t members = 0;  // if it is a group of like holders
  std::string type;      // that has most of its bytes
  uint64_t objects = 0;  // of that type
  Bytes bytes = 0;       // resident, in every heap, with what it shares
  Bytes shared_bytes = 0;
  std::vector<std::string> shared_with{};
  bool is_local = false;  // it is on a stack
  std::optional<Site> site = std::nullopt;
  std::optional<Match> match = std::nullopt;

  Bytes saving() const { return match ? match->saving : bytes; }
};

}  // namespace pagescope
