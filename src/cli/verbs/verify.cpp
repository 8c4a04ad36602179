#include <fmt/core.h>

#include "base/error.h"
#include "capture/time_samples.h"
#include "cli/console.h"
#include "cli/verbs/verbs.h"
#include "text/escape.h"
#include "text/units.h"

namespace pagescope::cli {
namespace {

int verify(Arguments& arguments) {
  std::string path;
  arguments.required("FILE", "", path, "A capture");
  arguments.parse();

  try {
    const Capture capture(path);
    std::vector<std::string> faults = capture.verify();
    if (TimeProfile time; faults.empty()) {
      add_time_samples(time, capture);
      if (time.damage) faults.push_back(*time.damage);
    }
    if (faults.empty()) {
      print(fmt::format("{} is intact: {}\n", printable(path),
                        format_count(capture.snapshot_count(), "snapshot")));
      return kExitDone;
    }
    tell_each(faults);
  } catch (const Damaged& damage) {
    tell(damage.what());
  }
  return kExitFoundFault;
}

}  // namespace

const Verb kVerify{"verify", "Check every chunk of a capture; exit 1 if it is damaged or cut short",
                   "  pagescope verify heap.pgs", verify};

}  // namespace pagescope::cli
