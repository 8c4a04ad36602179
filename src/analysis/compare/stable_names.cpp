#include "analysis/compare/stable_names.h"

#include <algorithm>
#include <cctype>

#include "runtimes/profile.h"

namespace pagescope {
namespace {

constexpr const char* kDigits = "0123456789";
constexpr const char* kHexDigits = "0123456789abcdefABCDEF";
constexpr size_t kShortestAddress = 8;  // Val{0x01} and Val{0x02} are different types

bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

// How many bytes at the start of `rest` vary from run to run.
size_t varying_length(const std::vector<const RuntimeProfile*>& profiles, std::string_view before,
                      std::string_view rest) {
  const auto span = [&](const char* set) {
    return std::min(rest.find_first_not_of(set), rest.size());
  };
  if (!std::isxdigit(static_cast<unsigned char>(rest.front()))) return 0;
  for (const RuntimeProfile* profile : profiles) {
    for (const std::string& mark : profile->before_counter)
      if (ends_with(before, mark)) return span(kDigits);
    for (const std::string& mark : profile->before_address)
      if (ends_with(before, mark) && span(kHexDigits) >= kShortestAddress) return span(kHexDigits);
  }
  return 0;
}

}  // namespace

std::string stable_name(std::string_view name) {
  const std::vector<const RuntimeProfile*> profiles = runtime_profiles();
  std::string stable;
  while (!name.empty()) {
    const size_t varying = varying_length(profiles, stable, name);
    stable += varying ? '*' : name.front();
    name.remove_prefix(std::max<size_t>(varying, 1));
  }
  return stable;
}

}  // namespace pagescope
