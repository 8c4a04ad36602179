// The options that narrow the samples of time, which several verbs take.
#pragma once

#include <string>

#include "analysis/time/time_selection.h"
#include "base/quantities.h"
#include "cli/arguments.h"

namespace pagescope::cli {

class TimeFocusOptions {
 public:
  explicit TimeFocusOptions(Arguments& arguments) {
    arguments.optional("--thread", "NAME", thread_,
                       "Only the time samples of this thread, by name or id");
    arguments.optional("--from", "TIME", from_,
                       "Only time samples from this point in the run, such as 12m");
    arguments.optional("--to", "TIME", to_, "Only time samples before this point in the run");
  }

  // After parsing. Throws Error.
  TimeFocus focus() const {
    TimeFocus focus{thread_};
    if (!from_.empty()) focus.from_us = parse_moment(from_).count();
    if (!to_.empty()) focus.to_us = parse_moment(to_).count();
    if (focus.from_us >= focus.to_us) throw Error("--to must be later than --from");
    return focus;
  }

 private:
  std::string thread_, from_, to_;
};

}  // namespace pagescope::cli
