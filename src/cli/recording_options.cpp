#include "cli/recording_options.h"

#include <fmt/format.h>

#include "recorder/failure.h"
#include "recorder/settings.h"

namespace pagescope::cli {

RecordingOptions::RecordingOptions(Arguments& arguments) {
  arguments.repeatable("--at", "WHEN", at_, "exit, peak or gc (default: exit and peak)");
  arguments.flag("--no-holders", no_holders_, "Do not trace who holds each object");
  arguments.flag_with_value("--sites{1000}", sites_,
                            "Record the stack of one allocation in N, given as --sites=N");
}

void RecordingOptions::apply_to(Command& command) const try {
  if (no_holders_) command.variables["PAGESCOPE_HOLDERS"] = "0";
  if (!at_.empty())
    gc::parse_triggers(command.variables["PAGESCOPE_AT"] = fmt::to_string(fmt::join(at_, ",")));
  if (!sites_.empty()) gc::parse_sites(command.variables["PAGESCOPE_SITES"] = sites_);
} catch (const gc::Failure& failure) {
  throw Error(failure.what());
}

}  // namespace pagescope::cli
