#include "base/quantities.h"

#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string>

#include "base/error.h"

namespace pagescope {
namespace {

using Units = std::initializer_list<std::pair<const char*, double>>;

// NaN unless `text` is a number from 0 up, then one of the units in any case.
double quantity(std::string_view text, Units units) {
  text = trimmed(text);
  double number = NAN;
  const char* end = text.data() + text.size();
  const char* rest = std::from_chars(text.data(), end, number, std::chars_format::fixed).ptr;
  std::string unit(trimmed({rest, static_cast<size_t>(end - rest)}));
  for (char& letter : unit) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  for (const auto& [name, factor] : units)
    if (unit == name && !std::signbit(number)) return number * factor;
  return NAN;
}

double seconds_in(std::string_view text) {
  return quantity(
      text, {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
}

Error misspelt(std::string_view text, const char* what) {
  return Error{'"' + std::string(text) + "\" is not " + what};
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr const char* kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return text.substr(0, 0);
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

uint64_t parse_size(std::string_view text) {
  // clang-format off
  const double bytes = quantity(text, {
      {"", 1}, {"b", 1},
      {"kb", 1e3}, {"k", 0x1p10}, {"ki", 0x1p10}, {"kib", 0x1p10},
      {"mb", 1e6}, {"m", 0x1p20}, {"mi", 0x1p20}, {"mib", 0x1p20},
      {"gb", 1e9}, {"g", 0x1p30}, {"gi", 0x1p30}, {"gib", 0x1p30},
      {"tb", 1e12}, {"t", 0x1p40}, {"ti", 0x1p40}, {"tib", 0x1p40}});
  // clang-format on
  if (!(bytes <= 0x1p60))
    throw misspelt(text, "a size; write one like 100MiB, 100 MB or 1.5g, with no commas");
  return static_cast<uint64_t>(std::round(bytes));
}

std::chrono::microseconds parse_duration(std::string_view text) {
  const double seconds = seconds_in(text);
  if (!(seconds >= 1e-3 && seconds <= 1e9))
    throw misspelt(text, "a time of at least 1ms; write one like 500ms, 30s, 5m or 1h");
  return std::chrono::microseconds(std::llround(seconds * 1e6));
}

std::chrono::microseconds parse_moment(std::string_view text) {
  const double seconds = seconds_in(text);
  if (!(seconds <= 1e9)) throw misspelt(text, "a time; write one like 0, 500ms, 12.5s or 5m");
  return std::chrono::microseconds(std::llround(seconds * 1e6));
}

double parse_share(std::string_view text) {
  const double percent = quantity(text, {{"%", 1}});
  if (!(percent > 0 && percent <= 100))
    throw misspelt(text, "a share above 0% and up to 100%; write one like 2%");
  return percent / 100;
}

}  // namespace pagescope
