#include "cli/launch/recording_options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/settings.h"

namespace pagescope::cli {

RecordingOptions::RecordingOptions(Arguments& arguments) {
  arguments.repeatable(
      "--at", "WHEN", at_,
      "exit, peak, gc, signal, every=30s, rss=2GiB or rss=90% (default: exit and peak)");
  arguments.optional("--budget", "SHARE", budget_,
                     "Of the time, for snapshots at gc (default: 2%)");
  arguments.optional("--max-size", "SIZE", max_size_, "Of each capture (default: 256MiB)");
  arguments.flag("--no-holders", no_holders_, "Do not trace who holds each object");
  arguments.flag_with_value("--sites{1000}", sites_,
                            "Record the stack of one allocation in N, given as --sites=N");
  arguments.flag("--compaction", compaction_, "Find what compacting would free, in a copy");
}

void RecordingOptions::apply_to(Command& command) const {
  const std::string& program = command.words.front();
  const bool is_number =
      !program.empty() && program.find_first_not_of("0123456789") == program.npos;
  if (!sites_.empty() && is_number)
    throw Error(fmt::format("the rate of --sites needs an '=': write --sites={}", program));
  const auto pass = [&](const char* setting, const char* variable, const std::string& value) {
    if (!value.empty()) Settings().set(setting, command.variables[variable] = value);
  };
  pass("at", "PAGESCOPE_AT", fmt::to_string(fmt::join(at_, ",")));
  pass("holders", "PAGESCOPE_HOLDERS", no_holders_ ? "0" : "");
  pass("sites", "PAGESCOPE_SITES", sites_);
  pass("compaction", "PAGESCOPE_COMPACTION", compaction_ ? "1" : "");
  pass("budget", "PAGESCOPE_BUDGET", budget_);
  pass("max_size", "PAGESCOPE_MAX_SIZE", max_size_);
}

}  // namespace pagescope::cli
