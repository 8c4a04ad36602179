// Sizes, times and shares as people type them. Each throws an Error that shows the right spelling.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace pagescope {

// 100MiB, 100 MB, 1.5g, 4096. MB is 10^6 bytes; MiB and a bare M are 2^20.
uint64_t parse_size(std::string_view text);
// 500ms, 30s, 5m, 1.5h, 1d. A bare number is seconds.
std::chrono::microseconds parse_duration(std::string_view text);
// A time since the start of a run. It is written like a duration, but may be 0.
std::chrono::microseconds parse_moment(std::string_view text);
// 2% gives 0.02. It must be above 0% and at most 100%.
double parse_share(std::string_view text);

std::string_view trimmed(std::string_view text);

}  // namespace pagescope
