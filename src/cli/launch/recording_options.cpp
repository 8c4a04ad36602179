#include "cli/launch/recording_options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/settings.h"
#include "process/environment.h"

namespace pagescope::cli {

void add_time_options(Arguments& arguments, std::string& mode, std::string& interval) {
  arguments.flag_with_value("--time{cpu}", mode,
                            "Sample stacks by CPU time, or as --time=wall or --time=faults");
  arguments.optional("--interval", "N", interval,
                     "Time or faults between samples (default: 10ms, or 31 faults)");
}

RecordingOptions::RecordingOptions(Arguments& arguments) {
  arguments.repeatable(
      "--at", "WHEN", at_,
      "exit, peak, gc, signal, every=30s, rss=2GiB or rss=90% (default: exit and peak)");
  arguments.optional("--budget", "SHARE", budget_,
                     "Share of the run that snapshots at gc may take (default: 2%)");
  arguments.optional("--max-size", "SIZE", max_size_,
                     "Limit on the size of each capture (default: 256MiB)");
  arguments.flag("--no-holders", no_holders_, "Do not trace who holds each object");
  arguments.flag_with_value("--sites{1000}", sites_,
                            "Record the stack of one allocation in N, given as --sites=N");
  add_time_options(arguments, time_, interval_);
  arguments.flag("--compaction", compaction_, "Find what compacting would free, in a copy");
}

void RecordingOptions::apply_to(Command& command) const {
  const std::string& program = command.words.front();
  const bool is_number =
      !program.empty() && program.find_first_not_of("0123456789") == program.npos;
  if (!sites_.empty() && is_number)
    throw Error(fmt::format("the rate of --sites needs an '=': write --sites={}", program));
  if (!time_.empty() && (program == "cpu" || program == "wall" || program == "faults") &&
      command.words.size() > 1 && command.words[1] == "--")
    throw Error(fmt::format("the mode of --time needs an '=': write --time={}", program));
  if (!interval_.empty()) {
    const std::string mode = time_.empty() ? variable("PAGESCOPE_TIME") : time_;
    if (mode.empty()) throw Error("--interval is the interval of --time; give that too");
    parse_time_settings(mode, command.variables["PAGESCOPE_INTERVAL"] = interval_);
  }
  const auto pass = [&](const char* setting, const char* variable, const std::string& value) {
    if (!value.empty()) Settings().set(setting, command.variables[variable] = value);
  };
  pass("at", "PAGESCOPE_AT", fmt::to_string(fmt::join(at_, ",")));
  pass("holders", "PAGESCOPE_HOLDERS", no_holders_ ? "0" : "");
  pass("sites", "PAGESCOPE_SITES", sites_);
  pass("time", "PAGESCOPE_TIME", time_);
  pass("compaction", "PAGESCOPE_COMPACTION", compaction_ ? "1" : "");
  pass("budget", "PAGESCOPE_BUDGET", budget_);
  pass("max_size", "PAGESCOPE_MAX_SIZE", max_size_);
}

}  // namespace pagescope::cli
