#include "capture/left_out.h"

#include <fmt/format.h>

#include <map>

namespace pagescope {

std::vector<std::string> describe_left_out(const std::vector<format::OtherProcess>& processes) {
  constexpr size_t kMostNamed = 5;
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const format::OtherProcess& process : processes)
    if (process.capture.empty())
      by_reason[process.left_out_because].push_back(
          fmt::format("{} (pid {})", process.command, process.pid));

  std::vector<std::string> sentences;
  for (auto& [reason, names] : by_reason) {
    const size_t count = names.size();
    names.resize(std::min(count, kMostNamed));
    sentences.push_back(
        fmt::format("left out {}{}, {}because {}", fmt::join(names, ", "),
                    count > kMostNamed ? fmt::format(" and {} more", count - kMostNamed) : "",
                    count > 1 ? "each " : "", reason));
  }
  return sentences;
}

}  // namespace pagescope
