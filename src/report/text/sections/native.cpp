#include <fmt/core.h>

#include "report/model/advice.h"
#include "report/text/paragraph.h"
#include "report/text/sections/sections.h"
#include "text/units.h"

namespace pagescope {
namespace {

using Layout = Column::Layout;

constexpr const char* kNotRecorded =
    "This snapshot has no record of malloc or the mappings. A snapshot taken at `gc` has one only "
    "if it has holders.";

std::string totals_of(const NativeUsage& native) {
  if (!native.totals)
    return fmt::format(
        "The allocator is {}. Its heap could not be looked into, so the ledger "
        "counts what it cannot split as unexplained.",
        native.allocator);
  const format::MallocTotals& totals = *native.totals;
  std::string text = fmt::format(
      "malloc ({}) has {} in use, of which {} is resident. Another {} is free but resident",
      native.allocator, format_bytes(totals.used), format_bytes(totals.used_resident),
      format_bytes(totals.free_resident));
  if (totals.trimmable) text += ", and a trim would return " + format_bytes(*totals.trimmable);
  if (totals.retained)
    text += fmt::format(". It also retains {} of addresses that take no memory",
                        format_bytes(*totals.retained));
  return text + '.';
}

std::string holder_of(const OwnerUsage& owner) {
  // A library's variable is already in the owner's name.
  const bool is_shown = owner.main_holder() && owner.kind != format::owner_kind::kLibrary;
  return is_shown ? owner.holders.front().path : "";
}

std::string site_of(const OwnerUsage& owner) {
  return owner.sites.empty() ? "" : describe(static_cast<const Site&>(owner.sites.front()));
}

std::string name_of(const OwnerUsage& owner) {
  return owner.kind == format::owner_kind::kDead ? "dead " + owner.name : owner.name;
}

// With no title, a column that has no text takes no room.
Column optional_column(const char* title, const std::vector<Row>& rows, size_t index) {
  const bool has_text =
      std::any_of(rows.begin(), rows.end(), [&](const Row& row) { return !row[index].empty(); });
  return {has_text ? title : "", Layout::name};
}

std::string sizes_of(const NativeUsage& native, const TextStyle& style) {
  std::vector<Row> rows;
  rows.reserve(native.sizes.size());
  for (const auto& [size, blocks] : native.sizes)
    rows.push_back({"up to " + format_bytes(size), format_count(blocks.count),
                    format_bytes(blocks.resident), format_bytes(blocks.pinned)});
  return titled("Blocks in use, by size",
                {{"size", Layout::name, Ink::cyan},
                 {"blocks"},
                 {"resident"},
                 {"pinned", Layout::right, Ink::yellow}},
                std::move(rows), style);
}

std::string sites_of(const Report& report, const TextStyle& style) {
  if (!report.coverage.has_sites) {
    const std::string command = command_for_sites(report.process);
    return command.empty()
               ? ""
               : paragraph("For the lines that call malloc: " + command, Ink::plain, style);
  }
  std::vector<Row> rows;
  for (const NativeLine& line : report.native->sites)
    rows.push_back(
        {describe(static_cast<const Site&>(line)), line.library, '~' + format_bytes(line.bytes)});
  return titled("Sites of the blocks in use (~ estimated from samples)",
                {{"site", Layout::name, Ink::cyan}, {"library", Layout::name}, {"resident"}},
                std::move(rows), style);
}

}  // namespace

std::string owners_section(const Report& report, const TextStyle& style) {
  if (!report.native) return {};
  std::vector<Row> rows;
  for (const OwnerUsage& owner : report.native->owners)
    rows.push_back({name_of(owner), holder_of(owner), format_count(owner.blocks.count),
                    format_bytes(owner.blocks.resident), format_bytes(owner.blocks.pinned),
                    site_of(owner)});
  std::string totals = paragraph(totals_of(*report.native), Ink::plain, style);
  if (rows.empty()) return totals;
  const std::vector<Column> columns{{"owner", Layout::name, Ink::cyan},
                                    optional_column("top holder", rows, 1),
                                    {"blocks"},
                                    {"resident"},
                                    {"pinned", Layout::right, Ink::yellow, /*dispensable=*/true},
                                    optional_column("top site", rows, 5)};
  return totals + '\n' +
         titled("Owners of malloc's blocks (estimated)", columns, std::move(rows), style) +
         cut_note(report.native->owners.size(), report.owner_count, style) +
         paragraph("  pinned: the free memory just before its blocks", Ink::faint, style);
}

std::string native_view(const Report& report, const TextStyle& style) {
  if (!report.native) return paragraph(kNotRecorded, Ink::plain, style);
  std::string text = owners_section(report, style);
  for (const std::string& lines : {sites_of(report, style), sizes_of(*report.native, style)})
    if (!lines.empty()) text += '\n' + lines;
  return text;
}

std::string mappings_view(const Report& report, const TextStyle& style) {
  if (!report.native) return paragraph(kNotRecorded, Ink::plain, style);
  std::vector<Row> rows;
  for (const OwnerUsage& row : report.native->mappings)
    rows.push_back({name_of_mappings(row), row.mapping_kind, format_count(row.blocks.count),
                    format_bytes(row.blocks.resident), format_bytes(row.pss), name_of(row),
                    holder_of(row), site_of(row)});
  const std::vector<Column> columns{{"mapping", Layout::name, Ink::cyan},
                                    {"kind", Layout::left},
                                    {"count", Layout::right, Ink::plain, /*dispensable=*/true},
                                    {"RSS"},
                                    {"PSS"},
                                    optional_column("owner", rows, 5),
                                    optional_column("top holder", rows, 6),
                                    optional_column("top site", rows, 7)};
  return titled("Mappings", columns, std::move(rows), style) +
         cut_note(report.native->mappings.size(), report.mapping_count, style) +
         paragraph("  PSS: RSS, with each shared page divided among the processes that have it",
                   Ink::faint, style);
}

}  // namespace pagescope
