// The frames of the page's flame graphs, each named once.
#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <vector>

#include "analysis/blame/stacks.h"
#include "text/json_writer.h"

namespace pagescope {

// Stands for those that did not fit.
constexpr const char* kSmallerStacks = "(smaller stacks)";

class FlameFrames {
 public:
  uint64_t index_of(const StackFrame& frame) {
    const std::string file = frame.file.substr(frame.file.rfind('/') + 1);
    const auto [entry, is_new] = indices_.try_emplace(
        frame.line ? fmt::format("{} ({}:{})", frame.name, file, frame.line) : frame.name,
        names.size());
    if (is_new) names.push_back(entry->first);
    return entry->second;
  }

  std::vector<std::string> names;

 private:
  std::map<std::string, uint64_t> indices_;
};

template <class Numbers>
void write_numbers(Writer& json, const Numbers& numbers) {
  json.StartArray();
  for (const uint64_t number : numbers) write(json, number);
  json.EndArray();
}

}  // namespace pagescope
