#include "report/report.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/verbs.h"

namespace pagescope::cli {
namespace {

int report(Arguments& arguments) {
  std::string path;
  bool json = false;
  std::optional<size_t> snapshot;
  std::optional<size_t> top;
  arguments.required("FILE", "", path, "A capture");
  arguments.flag("--json", json, "Print JSON for scripts");
  arguments.number("--snapshot", snapshot, "Counted from 0 (default: the last exact one)");
  arguments.number("--top", top,
                   fmt::format("Types to list; 0 lists all (default: {})", kDefaultTop));
  arguments.parse();

  const Capture capture(path);
  const Report figures = make_report(capture, capture.choose(snapshot), top.value_or(kDefaultTop));
  tell_each(figures.warnings);
  TextStyle style = style_for(STDOUT_FILENO);
  style.one_screen = !top;
  print(json ? render_json(figures) : render_text(figures, style));
  return kExitDone;
}

}  // namespace

const Verb kReport{"report", "Show page totals, occupancy, and the types that pin pages",
                   "  pagescope report heap.pgs\n"
                   "  pagescope report heap.pgs --snapshot 0 --top 40\n"
                   "  pagescope report heap.pgs --json --top 0",
                   report};

}  // namespace pagescope::cli
