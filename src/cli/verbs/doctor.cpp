#include <fmt/core.h>

#include <fstream>

#include "base/temporary_file.h"
#include "capture/capture.h"
#include "cli/console.h"
#include "cli/launch/profiled_run.h"
#include "cli/verbs/verbs.h"
#include "process/environment.h"
#include "query/reports.h"
#include "runtimes/profile.h"
#include "text/escape.h"
#include "text/units.h"

namespace pagescope::cli {
namespace {

constexpr std::chrono::seconds kTimeLimit{120};
constexpr size_t kMostLinesShown = 10;

std::string default_program() {
  const RuntimeProfile& runtime = *runtime_profiles().front();
  if (find_program(runtime.command)) return runtime.command;
  const std::filesystem::path fork = own_executable().replace_filename(runtime.command);
  if (std::filesystem::exists(fork)) return fork;
  throw Error(fmt::format("there is no {} on the PATH; name one, as in `pagescope doctor PATH`",
                          runtime.command));
}

// A launcher with a name of its own is taken for the default runtime.
const RuntimeProfile& runtime_of(const std::string& program) {
  const std::string name = std::filesystem::path(program).filename();
  for (const RuntimeProfile* runtime : runtime_profiles())
    if (!runtime->is_fallback && name.find(runtime->command) != std::string::npos) return *runtime;
  return *runtime_profiles().front();
}

void show(const char* label, const std::string& text) {
  print(fmt::format("  {:7} {}\n", label, printable(text)));
}

// Shows each step that works, and throws Error at the first that does not.
void check(const ProfiledRun& run) {
  if (run.ending.status || run.ending.signal) throw Error("it " + describe(run.ending));
  show("ok", "it runs a program and exits");
  if (run.captures.empty())
    throw Error("the profiler did not start in it; pagescope profiles: " +
                each_runtimes(&RuntimeFacts::command, ", "));
  const Capture capture(run.captures.front());
  show("ok", fmt::format("the profiler starts in {} {}", capture.process().runtime,
                         capture.process().version));
  const Report report = make_report(capture, capture.choose());
  if (!report.commit.exact || !report.pages.live_bytes)
    throw Error("its snapshot is not exact, or has no live object");
  show("ok",
       fmt::format("an exact snapshot: {}, {}, {} live", format_count(report.pages.count, "page"),
                   format_count(report.type_count, "type"),
                   format_bytes(report.pages.live_bytes + report.large.live_bytes)));
  if (const auto faults = capture.verify(); !faults.empty()) throw Error(faults.front());
  show("ok", "the capture reads back intact");
}

void show_output(const std::string& log_path) {
  std::ifstream log(log_path);
  size_t shown = 0;
  for (std::string line; std::getline(log, line);)
    if (line.rfind("pagescope: ", 0) == 0 || shown++ < kMostLinesShown) show("it said", line);
}

int doctor(Arguments& arguments) {
  std::string program;
  arguments.optional("RUNTIME", "", program,
                     fmt::format("A name or path (default: {} on the PATH, else the fork)",
                                 runtime_profiles().front()->command));
  arguments.parse();
  if (program.empty()) program = default_program();
  const RuntimeProfile& runtime = runtime_of(program);

  const TemporaryFile capture;
  const TemporaryFile log;
  Command command{runtime.trivial_program, {}, log.descriptor(), log.descriptor(), kTimeLimit};
  command.words.insert(command.words.begin(), program);
  const ProfiledRun run = run_profiled(command, literal_pattern(capture.path()));

  print(fmt::format("pagescope {} with {}\n", PAGESCOPE_VERSION, printable(program)));
  int status = kExitDone;
  try {
    check(run);
  } catch (const Error& failure) {
    show("FAILED", failure.what());
    status = kExitFoundFault;
  }
  show_output(log.path());
  if (status != kExitDone) show("to fix", runtime.how_to_get);
  // A launcher may have started further runtimes, each with a capture beside ours.
  for (const std::string& path : run.captures)
    if (path.rfind(capture.path(), 0) == 0) unlink(path.c_str());
  return status;
}

}  // namespace

const Verb kDoctor{"doctor", "Try the profiler on a runtime, and say how to fix what fails",
                   "  pagescope doctor", doctor};

}  // namespace pagescope::cli
