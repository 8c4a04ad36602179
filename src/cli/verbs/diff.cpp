#include <fmt/core.h>
#include <unistd.h>

#include "cli/snapshot_path.h"
#include "cli/verbs/verbs.h"
#include "report/json/diff_json.h"
#include "report/text/diff_text.h"

namespace pagescope::cli {
namespace {

int diff(Arguments& arguments) {
  std::string first;
  std::string second;
  bool json = false;
  std::optional<size_t> top;
  arguments.required("BEFORE", "", first, "A capture, or one snapshot as FILE@N or FILE@peak");
  arguments.required("AFTER", "", second, "Another, of the same run or of a different one");
  arguments.flag("--json", json, "Print JSON for scripts");
  arguments.number("--top", top,
                   fmt::format("Rows to list; 0 lists all (default: {})", kDefaultTop));
  arguments.parse();

  const Footprint before = open_footprint(first);
  const Footprint after = open_footprint(second);
  const size_t rows = top.value_or(kDefaultTop);
  print(json ? render_diff_json(before, after, rows)
             : render_diff_text(before, after, rows, style_for(STDOUT_FILENO)));
  return kExitDone;
}

}  // namespace

const Verb kDiff{"diff", "Show what changed between two snapshots or two runs",
                 "  pagescope diff before.pgs after.pgs\n"
                 "  pagescope diff heap.pgs@0 heap.pgs@peak --json --top 0",
                 diff};

}  // namespace pagescope::cli
