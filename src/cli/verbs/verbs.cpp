#include "cli/verbs/verbs.h"

#include "runtimes/profile.h"

namespace pagescope::cli {

std::string examples_of(const Verb& verb) {
  std::string lines = verb.examples;
  for (const RuntimeProfile* profile : runtime_profiles())
    for (const Example& example : profile->examples)
      if (example.verb == verb.name)
        lines +=
            (lines.empty() ? "  pagescope " : "\n  pagescope ") + example.verb + ' ' + example.line;
  return lines;
}

}  // namespace pagescope::cli
