#include "report/text/views.h"

#include <fmt/core.h>

#include <map>

#include "base/error.h"
#include "report/model/advice.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "report/text/table.h"
#include "text/units.h"

namespace pagescope {
namespace {

constexpr size_t kMostCalls = 3;

Column name_column(const char* title) { return {title, Column::Layout::name, Ink::cyan}; }

// In a heap of regions only humongous objects pin anything. Without them the column is left out.
bool can_pin(const Report& report) { return !all_move(report.heaps) || report.pages.waste_bytes; }

Column pinned_column(const Report& report) {
  return {can_pin(report) ? "pinned" : "", Column::Layout::right, Ink::yellow};
}

std::string first_name(const std::vector<TypeShare>& types) {
  return types.empty() ? "" : types.front().name;
}

// Figures from samples.
class Sampled {
 public:
  explicit Sampled(const Report& report) : rate_(report.sites_rate.value_or(1)) {}

  std::string bytes(Bytes value) const { return mark() + format_bytes(value); }
  std::string count(uint64_t value) const { return mark() + format_count(value); }
  std::string title(const std::string& text) const {
    if (rate_ == 1) return text;
    return fmt::format("{} (~ estimated from 1 allocation in {})", text, format_count(rate_));
  }

 private:
  std::string mark() const { return rate_ > 1 ? "~" : ""; }
  uint64_t rate_;
};

std::string without_sites(const Report& report, const TextStyle& style) {
  if (report.coverage.has_sites && report.selects_holder)
    throw Error("this capture's sites are not tied to holders; use --type, or record it again");
  const std::string command = command_for_sites(report.process);
  return paragraph("This snapshot has no sites. To record them: " +
                       (command.empty() ? "pagescope run --sites" : command),
                   Ink::plain, style);
}

std::string holders_view(const Report& report, const TextStyle& style) {
  if (!report.coverage.without_holder)
    return paragraph(
        "This snapshot has no holders. Record it again without --no-holders, or with "
        "PAGESCOPE_HOLDERS=1.",
        Ink::plain, style);
  constexpr Bytes kWorthAColumn = Bytes{4} << 20;
  const bool has_native =
      std::any_of(report.roots.begin(), report.roots.end(),
                  [](const Usage& root) { return root.native_bytes >= kWorthAColumn; });
  std::vector<Row> rows;
  const auto add = [&](const std::string& label, const Usage& usage, const std::string& type) {
    rows.push_back({label, format_count(usage.live), format_bytes(usage.live_bytes),
                    has_native ? '~' + format_bytes(usage.native_bytes) : "",
                    can_pin(report) ? format_bytes(usage.pinned_bytes) : "",
                    all_move(report.heaps) ? "" : format_bytes(usage.reclaimable_bytes), type});
  };
  const bool by_root = report.selection.empty();
  std::vector<HolderUsage> paths;
  for (const RootUsage& root : report.roots) {
    if (by_root)
      add(root.paths.size() == 1 ? root.paths[0].path : root.path, root, first_name(root.types));
    else
      paths.insert(paths.end(), root.paths.begin(), root.paths.end());
  }
  sort_heaviest_first(paths);
  if (report.top && report.top < paths.size()) paths.resize(report.top);
  for (const HolderUsage& path : paths) add(path.path, path, "");
  const std::string cut =
      cut_note(rows.size(), by_root ? report.root_count : report.path_count, style);
  return titled("Holders",
                {name_column("holder"),
                 {"live"},
                 {"live size"},
                 {has_native ? "malloc and mapped" : ""},
                 pinned_column(report),
                 {all_move(report.heaps) ? "" : "reclaimable"},
                 {by_root ? "mostly" : "", Column::Layout::name, Ink::plain, /*dispensable=*/true}},
                std::move(rows), style) +
         cut +
         paragraph(report.commit.exact ? ""
                                       : "  Not exact: dead objects that a partial collection left "
                                         "are in the row (the runtime).",
                   Ink::faint, style);
}

std::string packages_view(const Report& report, const TextStyle& style) {
  if (!report.sites_rate) return without_sites(report, style);
  const Sampled sampled(report);
  const bool has_native = report.selection.empty() && report.native;
  std::vector<Row> rows;
  rows.reserve(report.packages.size());
  for (const PackageUsage& package : report.packages)
    rows.push_back({package.name, sampled.bytes(package.live_bytes),
                    has_native ? '~' + format_bytes(package.native_bytes) : "",
                    report.selects_holder ? "" : sampled.bytes(package.allocated_bytes)});
  return titled(sampled.title("Packages"),
                {name_column("package"),
                 {"live size"},
                 {has_native ? "malloc" : ""},
                 {report.selects_holder ? "" : "allocated"}},
                std::move(rows), style) +
         cut_note(report.packages.size(), report.package_count, style);
}

std::string sites_view(const Report& report, const TextStyle& style) {
  if (!report.sites_rate) return without_sites(report, style);
  const Sampled sampled(report);
  std::vector<Row> rows;
  rows.reserve(report.lines.size());
  for (const LineUsage& line : report.lines)
    rows.push_back({describe(line), sampled.count(line.live), sampled.bytes(line.live_bytes),
                    can_pin(report) ? sampled.bytes(line.pinned_bytes) : "",
                    first_name(line.types)});
  return titled(sampled.title("Sites of the survivors"),
                {name_column("site"),
                 {"live"},
                 {"live size"},
                 pinned_column(report),
                 {"mostly", Column::Layout::name}},
                std::move(rows), style) +
         cut_note(report.lines.size(), report.line_count, style);
}

std::string allocated_view(const Report& report, const TextStyle& style) {
  if (!report.sites_rate) return without_sites(report, style);
  const Sampled sampled(report);
  std::vector<Row> types;
  std::vector<Row> lines;
  for (const Allocated& row : report.allocated.by_type)
    types.push_back({row.type, sampled.count(row.count), sampled.bytes(row.bytes)});
  for (const Allocated& row : report.allocated.by_line)
    lines.push_back(
        {describe(row.site), row.type, sampled.count(row.count), sampled.bytes(row.bytes)});
  const auto rest_after = [&](const std::vector<Allocated>& shown) {
    Bytes rest = report.allocated.bytes;
    for (const Allocated& row : shown) rest -= std::min(rest, row.bytes);
    if (rest == 0) return std::string();
    return paragraph(fmt::format("  top {}; the others have {}; --top 0 lists all", shown.size(),
                                 sampled.bytes(rest)),
                     Ink::faint, style);
  };
  return titled(sampled.title("Allocated, dead or alive: " + sampled.bytes(report.allocated.bytes)),
                {name_column("type"), {"objects"}, {"size"}}, std::move(types), style) +
         rest_after(report.allocated.by_type) + '\n' +
         titled("By line",
                {name_column("site"), {"type", Column::Layout::name}, {"objects"}, {"size"}},
                std::move(lines), style) +
         rest_after(report.allocated.by_line);
}

// Some files are spelled like <internal:/path/name.rb>.
std::string file_name(const std::string& path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string::npos) return path;
  return path.substr(slash + 1, path.back() == '>' ? path.size() - slash - 2 : std::string::npos);
}

std::string functions_view(const Report& report, const TextStyle& style) {
  if (!report.sites_rate) return without_sites(report, style);
  const Sampled sampled(report);
  std::vector<Row> rows;
  const auto add = [&](const std::string& lead, const FunctionBytes& function, std::string own) {
    rows.push_back({lead + function.function, sampled.bytes(function.allocated_bytes),
                    std::move(own), sampled.bytes(function.live_bytes), file_name(function.file)});
  };
  for (const FunctionUsage& function : report.functions) {
    add("", function, sampled.bytes(function.own_allocated_bytes));
    for (size_t i = 0; i < std::min(kMostCalls, function.callers.size()); ++i)
      add("  called by ", function.callers[i], "");
    for (size_t i = 0; i < std::min(kMostCalls, function.callees.size()); ++i)
      add("  calls ", function.callees[i], "");
  }
  return titled(sampled.title("Functions"),
                {name_column("function"),
                 {"allocated"},
                 {"by itself"},
                 {"still live"},
                 {"file", Column::Layout::name, Ink::plain, /*dispensable=*/true}},
                std::move(rows), style) +
         cut_note(report.functions.size(), report.function_count, style);
}

std::string label_of(const SizeUsage& size) {
  switch (size.kind) {
    case SizeUsage::Kind::slot:
      return format_bytes(size.size) + " slots";
    case SizeUsage::Kind::big_object:
      return "big objects up to " + format_bytes(size.size);
    case SizeUsage::Kind::array_data:
      return "array data up to " + format_bytes(size.size);
    default:
      return "any size, in regions";
  }
}

std::string sizes_view(const Report& report, const TextStyle& style) {
  if (report.regions && all_move(report.heaps) && report.selection.empty()) {
    const std::string humongous = humongous_section(report, style);
    return regions_section(report, style) + (humongous.empty() ? "" : '\n' + humongous);
  }
  std::vector<Row> rows;
  rows.reserve(report.sizes.size());
  for (const SizeUsage& size : report.sizes)
    rows.push_back({label_of(size), format_count(size.live), format_bytes(size.live_bytes),
                    can_pin(report) ? format_bytes(size.pinned_bytes) : ""});
  const std::string occupancy =
      report.selection.empty() ? occupancy_section(report, style) + '\n' : "";
  return occupancy + titled("Sizes",
                            {name_column("size"), {"live"}, {"live size"}, pinned_column(report)},
                            std::move(rows), style);
}

std::string sites_if_any(const Report& report, const TextStyle& style) {
  return report.sites_rate ? sites_view(report, style) : "";
}

using View = std::string (*)(const Report&, const TextStyle&);

std::vector<View> views_by(const std::string& by, bool selects_holder) {
  const std::map<std::string, std::vector<View>> views{
      {"", selects_holder ? std::vector<View>{types_section, holders_view, sizes_view, sites_if_any}
                          : std::vector<View>{types_section, holders_view, sites_view}},
      {"retained", {retained_view}},
      {"package", {packages_view}},
      {"type", {types_section}},
      {"holder", {holders_view}},
      {"site", {sites_view}},
      {"size", {sizes_view}},
      {"function", {functions_view}},
      {"time", {time_view}},
      {"allocated", {allocated_view}},
      {"native", {native_view}},
      {"mapping", {mappings_view}}};
  const auto chosen = views.find(by);
  if (chosen == views.end())
    throw Error(
        "there is no view by '" + by +
        "'; use type, holder, retained, site, package, size, time, cpu, function, allocated, "
        "native or mapping");
  if (selects_holder && (by == "function" || by == "allocated"))
    throw Error("--by " + by +
                " counts dead objects too, which have no holder; use --by site, or --type");
  return chosen->second;
}

}  // namespace

void check_view(const std::string& by, const Focus& focus) {
  if (by == "retained" && !focus.type.empty())
    throw Error("--by retained covers all types; leave out --type, or use --by holder");
  views_by(by, !focus.holder.empty());
}

std::string render_view(const Report& report, const std::string& by, const TextStyle& style) {
  std::string text =
      heading_section(report, style) + paragraph(report.selection, Ink::plain, style);
  for (const View view : views_by(by, report.selects_holder))
    if (const std::string lines = view(report, style); !lines.empty()) text += '\n' + lines;
  return text;
}

}  // namespace pagescope
