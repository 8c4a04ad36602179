#include "text/units.h"

#include <fmt/core.h>

#include <array>

namespace pagescope {

std::string format_count(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string format_count(uint64_t count, std::string_view noun) {
  const bool sibilant = !noun.empty() && noun.back() == 's';
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : sibilant ? "es" : "s");
}

std::string format_bytes(uint64_t bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  size_t unit = 0;
  for (; amount >= 1023.5; ++unit) amount /= 1024;
  return fmt::format("{:.{}f} {}", amount, unit && amount < 9.95 ? 1 : 0, kUnits.at(unit));
}

std::string format_share(uint64_t part, uint64_t whole) {
  if (part == 0) return "0%";
  const double percent = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  if (percent < 1) return "<1%";
  if (percent > 99 && part < whole) return ">99%";
  return fmt::format("{:.0f}%", percent);
}

std::string format_time(uint64_t microseconds) {
  const double seconds = static_cast<double>(microseconds) / 1e6;
  if (seconds < 1) return fmt::format("{:.1f} ms", seconds * 1e3);
  if (seconds < 600) return fmt::format("{:.1f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.1f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace pagescope
