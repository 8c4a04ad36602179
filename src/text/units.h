// Figures as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pagescope {

std::string format_count(uint64_t count);                         // 30,000
std::string format_count(uint64_t count, std::string_view noun);  // 1 page, 2 pages
std::string format_bytes(uint64_t bytes);                         // 48 B, 1.4 MiB, 275 MiB
std::string format_share(uint64_t part, uint64_t whole);          // 0%, <1%, 37%, >99%, 100%
std::string format_time(uint64_t microseconds);                   // 2.5 ms, 1.2 s, 15.0 min

}  // namespace pagescope
