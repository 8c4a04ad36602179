// What the page's timeline draws: `History` in viewer/model.d.ts.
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
    Breakdown types{}, holders{};  // only of the snapshots that the page has, and only the largest;
                                   // the rest has an empty name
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
