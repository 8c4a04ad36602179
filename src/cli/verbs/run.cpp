#include <fmt/core.h>

#include <csignal>
#include <cstdio>

#include "capture/capture.h"
#include "capture/left_out.h"
#include "cli/console.h"
#include "cli/launch/plain_programs.h"
#include "cli/launch/profiled_run.h"
#include "cli/launch/recording_options.h"
#include "cli/launch/signals.h"
#include "cli/verbs/verbs.h"
#include "process/environment.h"
#include "query/merge.h"
#include "query/reports.h"
#include "query/time_samples.h"
#include "report/model/explanation.h"
#include "report/model/report_sum.h"
#include "report/text/peak_hint.h"
#include "report/text/text.h"
#include "text/units.h"

namespace pagescope::cli {
namespace {

constexpr const char* kDefaultPattern = "pagescope-%p.pgs";

// The program may change its folder before the recorder opens the file.
std::string absolute_pattern(const std::string& pattern) {
  if (pattern.front() == '/') return pattern;
  return std::filesystem::path(literal_pattern(std::filesystem::current_path())) / pattern;
}

void explain_no_capture(const std::string& program, const Ending& ending) {
  if (const auto obstacle = why_cannot_preload(program))
    return tell(
        fmt::format("no capture was written: the profiler cannot be loaded into {}, because {}",
                    program, *obstacle));
  tell("no capture was written: " +
       (ending.signal ? fmt::format("{} {} before it began one", program, describe(ending))
                      : fmt::format("the profiler stayed off for a reason given above, or {} "
                                    "only started programs that stayed small",
                                    program)));
}

// A program that was killed has no exit snapshot, and an older exact one says less than its peak.
size_t snapshot_to_report(const Capture& capture) {
  const size_t chosen = capture.choose();
  if (capture.death()) return chosen;
  return trigger_of(capture.snapshots().back().commit) == format::Trigger::peak
             ? capture.choose_peak()
             : chosen;
}

Report report_alone(const Capture& capture) {
  if (has_only_time(capture) && !capture.death())
    return make_time_report({capture.path()}, kDefaultTop, {});
  auto ledger_only = make_ledger_report(capture);
  const bool is_empty = !ledger_only && capture.snapshot_count() == 0;
  if (is_empty && capture.death()) tell(describe_death(*capture.death()));
  const std::vector<std::string> reasons = capture.warnings(std::nullopt);
  if (is_empty && !capture.bad_ending() && !capture.failure()) tell_each(reasons);
  if (is_empty && reasons.empty() && !capture.death())
    throw Error(capture.path() +
                " has no snapshot: no trigger fired. `--at exit` takes one if the program ends in "
                "good order");
  Report report =
      ledger_only ? std::move(*ledger_only) : make_report(capture, snapshot_to_report(capture));
  if (has_timeline(capture)) add_timeline(report, capture);
  return report;
}

// Whatever goes wrong here, the exit status stays the program's.
void report_all(const ProfiledRun& run) try {
  const std::vector<std::string>& captures = run.captures;
  std::optional<Capture> only;
  if (captures.size() == 1) only.emplace(captures.front());
  if (only && !only->failure() && !run.failures.empty())  // there was no room to say so in it
    throw Error("recording stopped early, because the profiler failed: " +
                run.failures.front().ending.reason);
  Report report = only ? report_alone(*only) : merge_reports(captures, snapshot_to_report);
  if (!report.time) add_time(report, captures, kDefaultTop);
  const TextStyle style = style_for(STDERR_FILENO);
  const std::string hint = peak_hint(report, style);
  std::fprintf(stderr, "\n%s%s\n", render_text(report, style).c_str(), hint.c_str());
  tell_each(report.warnings);
  tell(captures.size() == 1 ? "the capture is in " + captures.front()
                            : fmt::format("the captures are in {} and {}", captures.front(),
                                          format_count(captures.size() - 1, "other file")));
} catch (const std::exception& error) {
  tell(fmt::format("no report: {}", error.what()));
}

int run(Arguments& arguments) {
  std::string pattern = variable("PAGESCOPE_OUT");
  if (pattern.empty()) pattern = kDefaultPattern;
  arguments.optional(
      "-o,--output", "FILE", pattern,
      fmt::format("%p is the process id, %h the host (default: {})", kDefaultPattern));
  const RecordingOptions options(arguments);
  const std::vector<std::string> words = arguments.parse_up_to_command();
  Command command{words};
  options.apply_to(command);
  if (can_profile_plain_programs(pattern))
    command.variables["PAGESCOPE_RUN_PID"] = std::to_string(getpid());

  try {
    const ProfiledRun result = run_profiled(command, absolute_pattern(pattern));
    const Ending& ending = result.ending;
    std::signal(SIGPIPE, SIG_IGN);
    if (result.captures.empty()) {
      tell_each(describe_left_out(result.left_out));
      explain_no_capture(words.front(), ending);
    } else {
      report_all(result);
    }
    if (ending.signal) die_by(ending.signal);
    return ending.status;
  } catch (const CannotStart& failure) {
    tell(failure.what());
    return failure.status();
  }
}

}  // namespace

const Verb kRun{"run", "Run a program with the profiler loaded, then print its report", "", run};

}  // namespace pagescope::cli
