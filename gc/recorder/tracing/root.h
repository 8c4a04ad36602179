// How an adapter names the place that a trace starts from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/branches.h"

namespace pagescope::gc {

// Roots that count as one, such as the threads of a pool.
struct Group {
  std::string label;
  uint32_t members = 0;
  const char* kind = "";  // one of format::branch_kind
  std::optional<format::Frame> site = std::nullopt;
};

// Roots of one name, or of one group, are one holder. They must be traced one after the other.
struct RootName {
  std::string_view name;
  std::string_view step = {};     // from the name to the object, such as ", local Row"
  bool is_leaf = false;           // all that it holds is counted at the root itself
  const Group* group = nullptr;   // what the tree of holders shows in place of the name
  const Group* within = nullptr;  // a part of that group, such as the threads that wait at one line
  // A table of the runtime's, or code that merely mentions a variable. It gets what is left, and
  // makes nothing shared. These come after all the others.
  bool takes_the_rest = false;

  std::string_view holder() const { return group ? group->label : name; }
};

// As in "app.rb:8".
inline std::string place_of(const format::Frame& frame) {
  return frame.file.substr(frame.file.rfind('/') + 1) + ':' + std::to_string(frame.line);
}

using format::without_numbers;

}  // namespace pagescope::gc
