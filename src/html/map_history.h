// What the page's timeline draws: the moments and collections of `PackedCapture` in model.d.ts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/model/report.h"
#include "text/json_writer.h"

namespace pagescope {

// Bytes by name.
using Breakdown = std::map<std::string, Bytes>;

struct MapHistory {
  struct Moment {
    Breakdown parts;
    // Only for the snapshots that the page has. The largest are named, and the rest is under "".
    Breakdown types{}, holders{};
  };

  void add_lists(const Report& report);

  format::Process process;
  Timeline timeline;
  std::map<size_t, Moment> moments{};  // by index
  std::vector<format::HeapTraits> heaps{};
  std::vector<std::string> unknown_parts{};
};

// Returns a sentence, if it had to leave some points out.
std::string write_history(Writer& json, const MapHistory& history);

}  // namespace pagescope
