// What only `pagescope run` can know, added to the captures once their processes have ended.
#pragma once

#include <cstdint>

#include "cli/launch/child.h"
#include "format/manifest.h"

namespace pagescope::cli {

// Make it before the program starts.
class Epilogue {
 public:
  Epilogue();

  // Says in each capture whether its process was killed at its memory limit, or its recording
  // failed; and in the first, what other processes there were.
  void write(const format::Manifest& manifest, const Ending& ending) const;

 private:
  bool was_killed_for_memory(const Ending& ending, uint64_t limit) const;

  const uint64_t kills_before_;
};

}  // namespace pagescope::cli
