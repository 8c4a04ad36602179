// The members of a thread that make its call tree.
#pragma once

#include <tuple>
#include <vector>

#include "analysis/blame/stacks.h"
#include "export/firefox_table.h"

namespace pagescope::firefox {

class CallTree {
 public:
  explicit CallTree(Strings& strings) : strings_(strings) {}

  // `frames` are outermost first. Returns the innermost's node.
  std::optional<Index> add_stack(const std::vector<StackFrame>& frames, Category outer,
                                 Category innermost);
  void add_sample(std::optional<Index> node, uint64_t weight, uint64_t time_us) {
    samples_.push_back({node, weight, time_us});
  }
  // `weight_type` is "bytes" or "samples".
  void write(Writer& json, const char* weight_type);

 private:
  struct Function {
    Index name = 0;
    std::optional<Index> file;

    bool operator<(const Function& other) const {
      return std::tie(name, file) < std::tie(other.name, other.file);
    }
  };

  struct Frame {
    Index function = 0;
    std::optional<uint64_t> line;
    Category category = Category::other;

    bool operator<(const Frame& other) const {
      return std::tie(function, line, category) <
             std::tie(other.function, other.line, other.category);
    }
  };

  struct Node {
    std::optional<Index> caller;
    Index frame = 0;

    bool operator<(const Node& other) const {
      return std::tie(caller, frame) < std::tie(other.caller, other.frame);
    }
  };

  struct Sample {
    std::optional<Index> node;
    uint64_t weight = 0, time_us = 0;
  };

  Strings& strings_;
  Interned<Function> functions_;
  Interned<Frame> frames_;
  Interned<Node> nodes_;
  std::vector<Sample> samples_;
};

}  // namespace pagescope::firefox
