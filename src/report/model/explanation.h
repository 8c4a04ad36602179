// A verdict in sentences, for the text and the JSON alike. They may hold any bytes.
#pragma once

#include <optional>
#include <string>

#include "report/model/report.h"

namespace pagescope {

struct Explanation {
  std::string summary;
  std::string advice;  // empty if there is nothing to fix
  std::string gain;    // empty if it cannot be predicted
};

// For a finding of the reported snapshot, or of its peak.
Explanation explain(const Finding& finding, const Report& report);

// Whether the peak is the answer, and the reported snapshot only what it left.
bool peak_leads(const Report& report);

// A sentence that starts "Out of memory:". With a `pid`, it names the process.
std::string describe_death(const format::Ending& death, uint64_t pid = 0);

}  // namespace pagescope
