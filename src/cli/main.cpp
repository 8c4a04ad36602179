#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <new>

#include "base/error.h"
#include "cli/console.h"
#include "cli/launch/signals.h"
#include "cli/progress.h"
#include "cli/verbs/verbs.h"

namespace pagescope::cli {
namespace {

constexpr std::array kVerbs{&kRun,    &kReport, &kDiff, &kCheck,  &kMap,
                            &kExport, &kWatch,  &kSnap, &kVerify, &kDoctor};
// The others share the terminal with a program, or keep drawing on it.
constexpr std::array kVerbsWithProgress{&kReport, &kDiff, &kCheck, &kMap, &kExport, &kVerify};

std::string overview() {
  std::string text =
      "pagescope shows what fills the pages of a garbage-collected heap, and what pins them.\n\n"
      "Usage: pagescope COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Verb* verb : kVerbs) text += fmt::format("  {:8} {}\n", verb->name, verb->summary);
  text += "\nExamples:\n";
  for (const Verb* verb : kVerbs) {
    const std::string examples = examples_of(*verb);
    text += fmt::format("{}\n", examples.substr(0, examples.find('\n')));
  }
  return text + "\nSee `pagescope COMMAND --help` for options, and `pagescope --version`.\n";
}

int dispatch(std::vector<std::string> words) {
  if (words.empty()) {
    std::fputs(overview().c_str(), stderr);
    return kExitBadInput;
  }
  if (words.size() > 1 && words[0] == "help") words = {words[1], "--help"};
  const std::string& name = words[0];
  try {
    for (const Verb* verb : kVerbs) {
      if (name != verb->name) continue;
      Arguments arguments(*verb, {words.begin() + 1, words.end()});
      std::optional<Progress> progress;
      // What goes to `-o -` may be on its way to a pager.
      if (std::count(kVerbsWithProgress.begin(), kVerbsWithProgress.end(), verb) &&
          !std::count(words.begin(), words.end(), "-"))
        progress.emplace();
      return verb->run(arguments);
    }
  } catch (const HelpWanted& help) {
    print(help.what());
    return kExitDone;
  }
  if (name == "--version") {
    print("pagescope " PAGESCOPE_VERSION "\n");
  } else if (name == "--help" || name == "-h" || name == "help") {
    print(overview());
  } else {
    throw Error(fmt::format("there is no command '{}'; see `pagescope --help`", name));
  }
  return kExitDone;
}

// Otherwise a file that we open would take the place of a closed stream. Each is opened the wrong
// way round, so that using it still fails.
void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

}  // namespace
}  // namespace pagescope::cli

int main(int argc, char** argv) {
  using namespace pagescope::cli;
  try {
    if (argc < 1) return kExitBadInput;
    if (const std::optional<int> status = serve_as_signal_helper(argc, argv)) return *status;
    reserve_standard_streams();
    return dispatch({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    std::fputs("pagescope: out of memory\n", stderr);
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return kExitBadInput;
}
