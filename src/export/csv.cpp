#include "export/csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "analysis/blame/types.h"
#include "analysis/native/owners.h"
#include "analysis/pages/totals.h"
#include "text/escape.h"

namespace pagescope {
namespace {

constexpr const char* kOriginColumns = "capture,host,process,snapshot,seconds,exact";

std::string cell(std::string_view bytes) {
  const std::string text = printable(bytes);
  if (text.empty()) return {};
  const bool is_formula = std::string_view("=+-@").find(text.front()) != std::string_view::npos;
  std::string quoted = is_formula ? "\"'" : "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string origin_of(const ExportRequest& request) {
  const format::Process& process = request.origin.process;
  const format::Commit& commit = request.origin.commit;
  return fmt::format("{},{},{},{},{:.6f},{}", cell(request.origin.path), cell(process.host),
                     process.pid ? std::to_string(process.pid) : "", request.origin.snapshot_index,
                     static_cast<double>(commit.time_us) / 1e6, commit.exact);
}

std::string top_type_of(const Page& page, const TypeTable& types) {
  if (!page.live_bytes) return {};
  const auto top =
      std::max_element(page.tallies.begin(), page.tallies.end(),
                       [](const Tally& a, const Tally& b) { return a.live_bytes < b.live_bytes; });
  return types.names()[index_of(top->type)];
}

void write_types(const std::string& origin, const Snapshot& snapshot, Output& output) {
  for (const TypeUsage& type : usage_by_type(snapshot))
    output.write(fmt::format("{},{},{},{},{},{},{},{},{}\n", origin, cell(type.name), type.live,
                             type.live_bytes, type.garbage, type.garbage_bytes, type.pinned_bytes,
                             type.reclaimable_bytes, type.pages));
}

void write_pages(const std::string& origin, const Snapshot& snapshot, Output& output) {
  for (const Page& page : snapshot.pages) {
    PageTotals totals;
    totals += page;
    output.write(fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", origin, page.header.address,
                             name_of_kind(page.header.kind), page.header.slot_size, totals.bytes,
                             traits_of(page.header).counts_objects ? page.live : 0,
                             totals.live_bytes, totals.garbage_bytes, totals.empty_bytes,
                             totals.waste_bytes, cell(top_type_of(page, snapshot.types))));
  }
}

std::string top_holder_and_site(const OwnerUsage& owner) {
  return cell(owner.main_holder() ? owner.main_holder()->path : "") + ',' +
         cell(owner.sites.empty() ? "" : describe(owner.sites.front()));
}

void write_owners(const std::string& origin, const Snapshot& snapshot, Output& output) {
  for (const OwnerUsage& owner : native_usage_of(snapshot).value_or(NativeUsage()).owners)
    output.write(fmt::format("{},{},{},{},{},{},{},{}\n", origin, cell(owner.name),
                             cell(owner.kind), owner.blocks.count, owner.blocks.resident,
                             owner.blocks.bytes, owner.blocks.pinned, top_holder_and_site(owner)));
}

void write_mappings(const std::string& origin, const Snapshot& snapshot, Output& output) {
  for (const OwnerUsage& row : native_usage_of(snapshot).value_or(NativeUsage()).mappings)
    output.write(fmt::format("{},{},{},{},{},{},{},{}\n", origin, cell(row.path),
                             cell(row.mapping_kind), row.blocks.count, row.blocks.resident, row.pss,
                             cell(row.name), top_holder_and_site(row)));
}

struct Table {
  const char* columns;
  void (*write)(const std::string& origin, const Snapshot& snapshot, Output& output);
};

// By CsvTable.
constexpr std::array kTables{
    Table{"type,live,live_bytes,garbage,garbage_bytes,pinned_bytes,reclaimable_bytes,pages",
          write_types},
    Table{"address,kind,slot_size,bytes,live,live_bytes,garbage_bytes,empty_bytes,waste_bytes,"
          "top_type",
          write_pages},
    Table{"owner,kind,blocks,bytes,allocated_bytes,pinned_bytes,top_holder,top_site", write_owners},
    Table{"mapping,kind,count,rss,pss,owner,top_holder,top_site", write_mappings}};

}  // namespace

void write_csv_header(CsvTable table, Output& output) {
  output.write(
      fmt::format("{},{}\n", kOriginColumns, kTables.at(static_cast<size_t>(table)).columns));
}

void write_csv_rows(CsvTable table, const ExportRequest& request, Output& output) {
  kTables.at(static_cast<size_t>(table)).write(origin_of(request), request.snapshot, output);
}

}  // namespace pagescope
