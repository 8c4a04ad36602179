#include "analysis/stable_names.h"

#include <algorithm>

namespace pagescope {
namespace {

constexpr const char* kDigits = "0123456789";
constexpr const char* kHexDigits = "0123456789abcdefABCDEF";
constexpr size_t kShortestAddress = 8;  // Val{0x01} and Val{0x02} are different types

bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

// How many bytes at the start of `rest` vary from run to run.
size_t varying_length(std::string_view before, std::string_view rest) {
  const auto span = [&](const char* set) {
    return std::min(rest.find_first_not_of(set), rest.size());
  };
  if (ends_with(before, "#") || ends_with(before, "$$Lambda$") || ends_with(before, "$Proxy"))
    return span(kDigits);
  const bool is_address =
      ends_with(before, ":0x") || ends_with(before, "/0x") || ends_with(before, ".0x");
  return is_address && span(kHexDigits) >= kShortestAddress ? span(kHexDigits) : 0;
}

}  // namespace

std::string stable_name(std::string_view name) {
  std::string stable;
  while (!name.empty()) {
    const size_t varying = varying_length(stable, name);
    stable += varying ? '*' : name.front();
    name.remove_prefix(std::max<size_t>(varying, 1));
  }
  return stable;
}

}  // namespace pagescope
