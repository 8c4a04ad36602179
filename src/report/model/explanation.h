// A verdict in sentences, for the text and the JSON alike. They may hold any bytes.
#pragma once

#include <optional>
#include <string>

#include "report/model/report.h"

namespace pagescope {

struct Explanation {
  std::string summary;
  std::string evidence;  // of a pattern
  std::string advice;    // empty if there is nothing to fix
  std::string gain;      // empty if it cannot be predicted
};

// For a finding of the reported snapshot, or of its peak.
Explanation explain(const Finding& finding, const Report& report);

// What the finding says is to blame: a place in the tree of holders, or else a holder's path.
std::optional<std::string> holder_of(const Finding& finding);
// As in "That would free about 20 MiB."
std::string describe_saving(Bytes saving, const std::optional<Match>& match, const Finding& finding,
                            bool has_heap_limit);

// Whether the peak is the answer, and the reported snapshot only what it left.
bool peak_leads(const Report& report);

// A sentence that starts "Out of memory:". With a `pid`, it names the process.
std::string describe_death(const format::Ending& death, uint64_t pid = 0);

}  // namespace pagescope
