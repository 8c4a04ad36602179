#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/quantities.h"
#include "cli/snapshot_path.h"
#include "cli/verbs/verbs.h"
#include "report/text/budgets_text.h"
#include "report/text/diff_text.h"

namespace pagescope::cli {
namespace {

struct Budget {
  Budgeted measure;
  std::string type;  // empty for the whole process
  Bytes limit;
};

Bytes size_for(const char* option, std::string_view text) {
  try {
    return parse_size(text);
  } catch (const Error& failure) {
    throw Error(fmt::format("{}: {}", option, failure.what()));
  }
}

// The last = splits it, since a type's name may have one and a size cannot.
Budget type_budget(const char* option, Budgeted measure, std::string_view text) {
  const size_t equals = text.rfind('=');
  const std::string_view type = trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || type.empty())
    throw Error(fmt::format("{} takes TYPE=SIZE, as in Main.Order=10MiB, not '{}'", option, text));
  return {measure, std::string(type), size_for(option, text.substr(equals + 1))};
}

// Unlike a share, growth may be 0% or above 100%.
Allowance parse_growth(std::string_view text) {
  text = trimmed(text);
  if (text.empty() || text.back() != '%') return {size_for("--max-growth", text), 0};
  const std::string_view number = trimmed(text.substr(0, text.size() - 1));
  const char* end = number.data() + number.size();
  double percent = NAN;
  if (std::from_chars(number.data(), end, percent).ptr != end || !std::isfinite(percent) ||
      percent < 0)
    throw Error(fmt::format("--max-growth takes a size, or a share such as 10%, not '{}'", text));
  return {0, percent};
}

struct Options {
  std::vector<std::string> files;
  std::string baseline;
  std::vector<Budget> budgets;
  Allowance growth;
};

Options parse_options(Arguments& arguments) {
  Options options;
  std::string waste;
  std::string rss;
  std::string native;
  std::string unreferenced;
  std::string growth;
  std::vector<std::string> live;
  std::vector<std::string> pinned;
  arguments.repeatable("FILE", "", options.files, "Captures, or snapshots as FILE@N or FILE@peak");
  arguments.optional("--max-waste", "SIZE", waste, "Budget for waste in partly used pages");
  arguments.optional("--max-rss", "SIZE", rss, "Budget for the RSS of each process of the run");
  arguments.optional("--max-native", "SIZE", native, "Budget for malloc in use plus mappings");
  arguments.optional("--max-unreferenced", "SIZE", unreferenced, "Budget for native leaks");
  arguments.repeatable("--max-live", "TYPE=SIZE", live, "Budget for a type's live bytes");
  arguments.repeatable("--max-pinned", "TYPE=SIZE", pinned, "Budget for the waste a type pins");
  arguments.optional("--baseline", "FILE", options.baseline, "What growth is measured from");
  arguments.optional("--max-growth", "SIZE|N%", growth,
                     "Budget for the growth of each of RSS, live bytes and waste");
  arguments.parse();
  if (options.files.empty()) throw Error("FILE is required; see `pagescope check --help`");

  std::vector<Budget>& budgets = options.budgets;
  if (!waste.empty()) budgets.push_back({Budgeted::waste, "", size_for("--max-waste", waste)});
  if (!rss.empty()) budgets.push_back({Budgeted::rss, "", size_for("--max-rss", rss)});
  if (!native.empty()) budgets.push_back({Budgeted::native, "", size_for("--max-native", native)});
  if (!unreferenced.empty())
    budgets.push_back({Budgeted::unreferenced, "", size_for("--max-unreferenced", unreferenced)});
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

// The run's processes whose captures were not named must keep to the budget of RSS too.
void check_others(const Footprint& footprint, bool at_peak, Bytes limit,
                  const std::set<uint64_t>& named, std::vector<Outcome>& outcomes) {
  for (const format::OtherProcess& other : footprint.other_processes) {
    const std::optional<Bytes> rss = at_peak ? other.peak_rss : other.rss;
    if (!rss || named.count(other.pid)) continue;
    outcomes.push_back({fmt::format("RSS of process {}", other.pid),
                        *rss,
                        limit,
                        {},
                        {},
                        *rss > limit ? "its capture is " + other.capture : ""});
  }
}

int check(Arguments& arguments) {
  const Options options = parse_options(arguments);
  const TextStyle style = style_for(STDOUT_FILENO);
  std::vector<Footprint> footprints;
  std::set<uint64_t> pids;
  for (const std::string& file : options.files)
    pids.insert(footprints.emplace_back(open_footprint(file)).process.pid);
  std::optional<Footprint> baseline;
  if (!options.baseline.empty()) baseline = open_footprint(options.baseline);

  std::string text;
  bool is_any_broken = false;
  for (size_t index = 0; index < footprints.size(); ++index) {
    const Footprint& footprint = footprints[index];
    const bool at_peak = parse_snapshot_path(options.files[index]).choice == "peak";
    std::vector<Outcome> outcomes;
    for (const auto& [measure, type, limit] : options.budgets) {
      outcomes.push_back(type.empty() ? check_total(footprint, measure, limit)
                                      : check_type(footprint, measure, type, limit));
      if (measure == Budgeted::rss) check_others(footprint, at_peak, limit, pids, outcomes);
    }
    text += (index ? "\n" : "") + footprint_heading("Checked", footprint, style);
    if (baseline) {
      text += footprint_heading("Baseline", *baseline, style);
      for (const Budgeted measure : {Budgeted::rss, Budgeted::live, Budgeted::waste})
        outcomes.push_back(check_growth(*baseline, footprint, measure, options.growth));
    }
    text += render_budgets(outcomes, style);
    is_any_broken |= std::any_of(outcomes.begin(), outcomes.end(), is_broken);
  }
  print(text);
  return is_any_broken ? kExitFoundFault : kExitDone;
}

}  // namespace

const Verb kCheck{"check", "Fail if a capture breaks a memory budget",
                  "  pagescope check heap.pgs --max-waste 100MiB\n"
                  "  pagescope check heap.pgs@peak --max-rss 1.5g --max-live 'Main.Order=20 MB'\n"
                  "  pagescope check heap.pgs --baseline main.pgs --max-growth 10%",
                  check};

}  // namespace pagescope::cli
