// The options of `run` that reach the recorder as environment variables.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/launch/child.h"

namespace pagescope::cli {

// --time and --interval, which `snap` takes too.
void add_time_options(Arguments& arguments, std::string& mode, std::string& interval);

class RecordingOptions {
 public:
  explicit RecordingOptions(Arguments& arguments);
  // After parsing. Throws Error if the recorder would refuse a value.
  void apply_to(Command& command) const;

 private:
  std::vector<std::string> at_;
  std::string sites_, time_, interval_, budget_, max_size_;
  bool no_holders_ = false;
  bool compaction_ = false;
};

}  // namespace pagescope::cli
