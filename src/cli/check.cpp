#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/snapshot_path.h"
#include "cli/verbs.h"
#include "recorder/failure.h"
#include "recorder/quantities.h"
#include "report/budgets_text.h"
#include "report/diff_report.h"

namespace pagescope::cli {
namespace {

struct Budget {
  Budgeted measure;
  std::string type;  // empty for the whole process
  Bytes limit;
};

Bytes size_for(const char* option, std::string_view text) {
  try {
    return gc::parse_size(text);
  } catch (const gc::Failure& failure) {
    throw Error(fmt::format("{}: {}", option, failure.what()));
  }
}

// The last = splits it, since a type's name may have one and a size cannot.
Budget type_budget(const char* option, Budgeted measure, std::string_view text) {
  const size_t equals = text.rfind('=');
  const std::string_view type = gc::trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || type.empty())
    throw Error(fmt::format("{} takes TYPE=SIZE, as in Main.Order=10MiB, not '{}'", option, text));
  return {measure, std::string(type), size_for(option, text.substr(equals + 1))};
}

// Unlike a share, growth may be 0% or above 100%.
Allowance parse_growth(std::string_view text) {
  text = gc::trimmed(text);
  if (text.empty() || text.back() != '%') return {size_for("--max-growth", text), 0};
  const std::string_view number = gc::trimmed(text.substr(0, text.size() - 1));
  const char* end = number.data() + number.size();
  double percent = NAN;
  if (std::from_chars(number.data(), end, percent).ptr != end || !std::isfinite(percent) ||
      percent < 0)
    throw Error(fmt::format("--max-growth takes a size, or a share such as 10%, not '{}'", text));
  return {0, percent};
}

struct Options {
  std::string file;
  std::string baseline;
  std::vector<Budget> budgets;
  Allowance growth;
};

Options parse_options(Arguments& arguments) {
  Options options;
  std::string waste;
  std::string rss;
  std::string growth;
  std::vector<std::string> live;
  std::vector<std::string> pinned;
  arguments.required("FILE", "", options.file, "A capture, or one snapshot as FILE@N or FILE@peak");
  arguments.optional("--max-waste", "SIZE", waste, "Budget for waste in partly used pages");
  arguments.optional("--max-rss", "SIZE", rss, "Budget for the snapshot's RSS");
  arguments.repeatable("--max-live", "TYPE=SIZE", live, "Budget for a type's live bytes");
  arguments.repeatable("--max-pinned", "TYPE=SIZE", pinned, "Budget for the waste a type pins");
  arguments.optional("--baseline", "FILE", options.baseline, "What growth is measured from");
  arguments.optional("--max-growth", "SIZE|N%", growth,
                     "Budget for the growth of each of RSS, live bytes and waste");
  arguments.parse();

  std::vector<Budget>& budgets = options.budgets;
  if (!waste.empty()) budgets.push_back({Budgeted::waste, "", size_for("--max-waste", waste)});
  if (!rss.empty()) budgets.push_back({Budgeted::rss, "", size_for("--max-rss", rss)});
  for (const std::string& text : live)
    budgets.push_back(type_budget("--max-live", Budgeted::live, text));
  for (const std::string& text : pinned)
    budgets.push_back(type_budget("--max-pinned", Budgeted::waste, text));
  if (growth.empty() != options.baseline.empty())
    throw Error("--baseline and --max-growth go together; give both");
  if (!growth.empty()) options.growth = parse_growth(growth);
  if (budgets.empty() && growth.empty())
    throw Error("give a budget, such as --max-waste 100MiB; see `pagescope check --help`");
  return options;
}

int check(Arguments& arguments) {
  const Options options = parse_options(arguments);
  const TextStyle style = style_for(STDOUT_FILENO);
  const Footprint footprint = open_footprint(options.file);
  std::string heading = footprint_heading("Checked", footprint, style);
  std::vector<Outcome> outcomes;
  outcomes.reserve(options.budgets.size());
  for (const auto& [measure, type, limit] : options.budgets)
    outcomes.push_back(type.empty() ? check_total(footprint, measure, limit)
                                    : check_type(footprint, measure, type, limit));
  if (!options.baseline.empty()) {
    const Footprint baseline = open_footprint(options.baseline);
    heading += footprint_heading("Baseline", baseline, style);
    for (const Budgeted measure : {Budgeted::rss, Budgeted::live, Budgeted::waste})
      outcomes.push_back(check_growth(baseline, footprint, measure, options.growth));
  }
  print(heading + render_budgets(outcomes, style));
  return std::any_of(outcomes.begin(), outcomes.end(), is_broken) ? kExitFoundFault : kExitDone;
}

}  // namespace

const Verb kCheck{"check", "Fail if a capture breaks a memory budget",
                  "  pagescope check heap.pgs --max-waste 100MiB\n"
                  "  pagescope check heap.pgs@peak --max-rss 1.5g --max-live 'Main.Order=20 MB'\n"
                  "  pagescope check heap.pgs --baseline main.pgs --max-growth 10%",
                  check};

}  // namespace pagescope::cli
