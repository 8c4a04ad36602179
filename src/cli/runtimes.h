// What the commands know about each runtime that can be profiled.
#pragma once

#include <string>
#include <vector>

namespace pagescope::cli {

struct Runtime {
  std::string command;
  std::vector<std::string> trivial_program;  // arguments that make it start and exit
  std::string how_to_get;
};

// The first is the default.
inline const std::vector<Runtime>& runtimes() {
  static const std::vector<Runtime> kRuntimes{
      {"julia",
       {"--startup-file=no", "-e", "1"},
       "use Julia 1.10 or 1.12 with its symbols intact, such as conda-forge's"},
      {"ruby", {"-e", "1"}, "use CRuby 3.1, 3.3, 3.4 or 4.0, with its headers installed"},
      {"java",
       {"-XX:+UseG1GC", "-version"},
       "use a HotSpot JDK 17, 21 or 25, and have a JDK installed when you run `make`"},
  };
  return kRuntimes;
}

inline std::string runtime_names() {
  std::string names;
  for (const Runtime& runtime : runtimes()) names += (names.empty() ? "" : ", ") + runtime.command;
  return names;
}

}  // namespace pagescope::cli
