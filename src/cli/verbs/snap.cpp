#include <fmt/format.h>

#include <charconv>

#include "base/error.h"
#include "base/path_pattern.h"
#include "base/proc.h"
#include "base/quantities.h"
#include "base/settings.h"
#include "capture/capture.h"
#include "cli/attach/snap_target.h"
#include "cli/attach/snapshots.h"
#include "cli/console.h"
#include "cli/launch/recording_options.h"
#include "cli/verbs/verbs.h"
#include "export/output.h"
#include "process/deadline.h"
#include "query/merge.h"
#include "query/reports.h"
#include "query/time_samples.h"
#include "report/text/text.h"
#include "text/escape.h"

namespace pagescope::cli {
namespace {

constexpr const char* kUsualTimeout = "30s";
constexpr const char* kUsualDuration = "10s";
constexpr const char* kPatienceForIdle = "3s";

struct Options {
  std::string path, timeout, sites;
  std::vector<std::string> at;
  bool attach = false, all = false, no_holders = false;
  std::optional<TimeWanted> time;
};

pid_t parse_pid(const std::string& text) {
  pid_t pid = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), pid);
  if (error != std::errc() || end != text.data() + text.size() || pid <= 0)
    throw Error("PID is a process id, such as 4711, not '" + text + "'");
  return pid;
}

std::string unused_name(pid_t pid) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("heap-{}-{}.pgs", pid, number);
    if (!std::filesystem::exists(name)) return name;
  }
}

void show(const Report& report) {
  tell_each(report.warnings);
  print(render_text(report, style_for(STDOUT_FILENO)) + '\n');
}

std::string name_for_triggers(pid_t pid) {
  return std::filesystem::absolute(fmt::format("pagescope-{}.pgs", pid));
}

// They always include the `signal` trigger, so that a later `snap` need not attach again.
std::map<std::string, std::string> settings_to_leave_on(const Options& options, pid_t pid) {
  if (options.at.empty() && options.sites.empty()) return {};
  std::map<std::string, std::string> settings{{"out", name_for_triggers(pid)}, {"at", "signal"}};
  for (const std::string& trigger : options.at) settings["at"] += ',' + trigger;
  if (!options.sites.empty()) settings["sites"] = options.sites;
  if (options.no_holders) settings["holders"] = "0";
  for (const auto& [name, value] : settings) Settings().set(name, value);
  return settings;
}

// A busy program soon collects, and answers then. An idle one is not woken, so we get only a
// ledger.
std::optional<std::string> snap_if_busy(pid_t pid, const std::string& path,
                                        const Options& options) {
  const ListeningProcess process(pid);
  try {
    snap_by_signal(process, path,
                   Deadline(options.timeout.empty() ? kPatienceForIdle : options.timeout));
    return std::nullopt;
  } catch (const TimedOut&) {
    const std::optional<format::Listener> state = process.state();
    tell(
        fmt::format("process {} has not collected since it was asked, so this is only its ledger; "
                    "its pages go to {} when it does",
                    pid, state ? state->capture : "its capture"));
    return snap_from_outside(pid, path);
  }
}

// Returns the capture, if it was read from outside.
std::optional<std::string> snap_one(const SnapTarget& target, const Options& options,
                                    const std::string& path) {
  const Deadline deadline(options.timeout.empty() ? kUsualTimeout : options.timeout,
                          options.time.value_or(TimeWanted{}).duration);
  const auto leave_on = settings_to_leave_on(options, target.pid);
  if (target.way == SnapTarget::Way::outside) return snap_from_outside(target.pid, path);
  if (target.way == SnapTarget::Way::next_collection)
    return snap_if_busy(target.pid, path, options);
  if (target.way == SnapTarget::Way::attach) {
    snap_by_attaching(profile_of_running(target.pid),
                      {target.pid, !options.no_holders, leave_on, deadline, {}, options.time},
                      path);
    if (!leave_on.empty())
      tell(fmt::format("process {} goes on recording to {}", target.pid, leave_on.at("out")));
    return std::nullopt;
  }
  if (options.no_holders)
    tell("--no-holders is ignored: a listening process keeps its own settings");
  if (!leave_on.empty())
    tell("--at and --sites are ignored: a listening process keeps its own settings");
  const ListeningProcess process(target.pid);
  const size_t index = snap_by_signal(process, path, deadline);
  if (const auto state = path.empty() ? process.state() : std::nullopt)
    print(fmt::format("snapshot {} of process {} is in {}\n", index, target.pid,
                      printable(process.capture_path(*state))));
  return std::nullopt;
}

void snap_alone(pid_t pid, const Options& options) {
  SnapTarget target = find_snap_target(pid, options.attach);
  if (options.time) target.way = SnapTarget::Way::attach;
  const bool needs_name = options.path.empty() && target.way != SnapTarget::Way::signal;
  const std::string path = needs_name ? unused_name(target.pid) : options.path;
  const std::optional<std::string> ledger = snap_one(target, options, path);
  if (path.empty() || is_standard_output(path)) return;
  if (options.time && std::filesystem::is_regular_file(path))
    show(make_time_report({path}, kDefaultTop, {}));
  if (ledger && std::filesystem::is_regular_file(path)) show(make_report(Capture(path), 0));
  print(fmt::format("the {} of process {} is in {}\n",
                    ledger         ? "ledger"
                    : options.time ? "capture"
                                   : "snapshot",
                    target.pid, printable(path)));
  if (ledger)
    print(fmt::format("For what is in that memory, and who holds it: pagescope snap --attach {}\n",
                      target.pid));
}

std::string path_for_member(const std::string& pattern, pid_t pid) {
  return pattern.empty() ? unused_name(pid) : expand_pattern(with_process_id(pattern, pid), pid);
}

void snap_all(pid_t pid, const Options& options) {
  if (is_standard_output(options.path))
    throw Error("--all writes a capture for each process; give -o a name such as heap-%p.pgs");
  std::vector<std::string> paths;
  bool has_ledgers = false;
  for (const SnapTarget& target : find_family(pid, options.attach)) {
    const std::string path = path_for_member(options.path, target.pid);
    try {
      has_ledgers |= snap_one(target, options, path).has_value();
      paths.push_back(path);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error& failure) {
      tell(fmt::format("left out process {}: {}", target.pid, failure.what()));
    }
  }
  if (paths.empty())
    throw Error(fmt::format("neither process {} nor any that it started answered", pid));
  show(merge_reports(paths, [](const Capture& capture) { return capture.choose(); }, kDefaultTop,
                     {}));
  print(fmt::format("the captures are {}\n", printable(fmt::to_string(fmt::join(paths, " ")))));
  if (has_ledgers)
    print(fmt::format(
        "For what is in that memory, and who holds it: pagescope snap --all --attach {}\n", pid));
}

int snap(Arguments& arguments) {
  std::string pid;
  Options options;
  arguments.required("PID", "", pid, "Any process, or the `pagescope run` of one");
  arguments.optional("-o,--output", "FILE", options.path,
                     "Write the snapshot as a capture of its own (default: heap-PID-N.pgs)");
  arguments.flag("--attach", options.attach, "Load the profiler into it, for types and holders");
  arguments.flag("--all", options.all, "Also every process that it started, in one report");
  arguments.repeatable("--at", "WHEN", options.at,
                       "With --attach: leave this trigger on, as for `run`");
  arguments.flag_with_value("--sites{1000}", options.sites,
                            "With --attach: record stacks from now on");
  arguments.flag("--no-holders", options.no_holders,
                 "When attaching: do not trace who holds each object");
  TimeWanted time{};
  std::string duration;
  add_time_options(arguments, time.mode, time.interval);
  arguments.optional("--for", "TIME", duration, "With --time: how long to sample (default: 10s)");
  arguments.optional("--timeout", "TIME", options.timeout,
                     "How long to wait for each process (default: 30s)");
  arguments.parse();
  if (!time.mode.empty()) {
    parse_time_settings(time.mode, time.interval);
    time.duration = parse_duration(duration.empty() ? kUsualDuration : duration);
    options.time = time;
    if (options.all) throw Error("--time samples one process; leave out --all");
  } else if (!duration.empty() || !time.interval.empty()) {
    throw Error("--for and --interval go with --time; give that too");
  }
  if (!options.timeout.empty()) parse_duration(options.timeout);
  if (!settings_to_leave_on(options, 0).empty() && !options.attach)
    throw Error("--at and --sites leave the profiler in the process, so they need --attach");
  (options.all ? snap_all : snap_alone)(parse_pid(pid), options);
  return kExitDone;
}

}  // namespace

const Verb kSnap{"snap", "Say where the memory of a running process is, or take a snapshot of it",
                 "  pagescope snap 4711\n"
                 "  pagescope snap --attach 4711 -o now.pgs --timeout 2m\n"
                 "  pagescope snap --time=wall --for 30s 4711\n"
                 "  pagescope snap --all 4711",
                 snap};

}  // namespace pagescope::cli
