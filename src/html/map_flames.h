// The page's flame graphs, with each frame named once.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/blame/stacks.h"
#include "text/json_writer.h"

namespace pagescope {

// Stands for those that did not fit.
constexpr const char* kSmallerStacks = "(smaller stacks)";

class FlameFrames {
 public:
  uint64_t index_of(const StackFrame& frame, bool is_type = false);
  // The member `frames`.
  void write(Writer& json) const;

 private:
  // Its name, its holder's path, and whether it is a type, or a line.
  using Frame = std::tuple<std::string, std::string, bool, bool>;

  std::vector<Frame> frames_;
  std::map<Frame, uint64_t> indices_;
};

// The members `flames` and `frames`.
void write_flames(Writer& json, const Snapshot& snapshot);

template <class Numbers>
void write_numbers(Writer& json, const Numbers& numbers) {
  json.StartArray();
  for (const uint64_t number : numbers) write(json, number);
  json.EndArray();
}

}  // namespace pagescope
