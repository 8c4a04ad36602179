#include "analysis/blame/usage.h"

#include <fmt/core.h>

namespace pagescope {

std::string describe(const Site& site) {
  std::string place = site.file.substr(site.file.rfind('/') + 1);
  if (site.line) place += fmt::format(":{}", site.line);
  if (!site.function.empty()) place += (place.empty() ? "" : " in ") + site.function;
  if (site.is_user_code) return site.package.empty() ? place : place + " (" + site.package + ')';
  return place.empty() ? "(library code)" : "(library code) " + place;
}

}  // namespace pagescope
