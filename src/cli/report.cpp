#include "report/report.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/snapshot_choice.h"
#include "cli/verbs.h"
#include "report/views.h"

namespace pagescope::cli {
namespace {

int report(Arguments& arguments) {
  std::string path;
  bool json = false;
  std::string snapshot;
  std::string by;
  Focus focus;
  std::optional<size_t> top;
  arguments.required("FILE", "", path, "A capture");
  arguments.flag("--json", json, "Print JSON for scripts");
  add_snapshot_option(arguments, snapshot);
  arguments.optional("--type", "NAME", focus.type, "Only objects of this type");
  arguments.optional("--holder", "PATH", focus.holder, "Only what this root or path holds");
  arguments.optional("--by", "VIEW", by, "type, holder, site, size, time, function or allocated");
  arguments.number("--top", top,
                   fmt::format("Rows to list; 0 lists all (default: {})", kDefaultTop));
  arguments.parse();

  const Capture capture(path);
  const bool whole = snapshot.empty() && by.empty() && focus.type.empty() && focus.holder.empty();
  if (by == "time" && !(focus.type.empty() && focus.holder.empty()))
    throw Error("--by time covers the whole process; leave out --type and --holder");
  const auto ledger_only = whole || by == "time" ? make_ledger_report(capture) : std::nullopt;
  Report figures = ledger_only ? *ledger_only
                               : make_report(capture, choose_snapshot(capture, snapshot),
                                             top.value_or(kDefaultTop), focus);
  if (by == "time" || (whole && has_timeline(capture))) add_timeline(figures, capture);
  tell_each(figures.warnings);
  TextStyle style = style_for(STDOUT_FILENO);
  style.one_screen = !top;
  const bool drills_down = !by.empty() || !figures.selection.empty();
  const std::string text =
      drills_down ? render_view(figures, by, style) : render_text(figures, style);
  print(json ? render_json(figures) : text);
  return kExitDone;
}

}  // namespace

const Verb kReport{"report", "Say where the memory is, who holds it, and what to change",
                   "  pagescope report heap.pgs\n"
                   "  pagescope report heap.pgs --snapshot peak --by holder\n"
                   "  pagescope report heap.pgs --type Main.Order\n"
                   "  pagescope report heap.pgs --json --top 0",
                   report};

}  // namespace pagescope::cli
