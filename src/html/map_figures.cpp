#include "html/map_figures.h"

#include <fmt/core.h>

#include "analysis/blame/grouping.h"
#include "analysis/holders/holder_tree.h"
#include "html/map_flames.h"
#include "report/json/json.h"
#include "report/model/explanation.h"
#include "text/json_writer.h"
#include "text/units.h"

namespace pagescope {
namespace {

// The tree of holders calls like roots by their group's name, so each holder has that path too.
void write_holders(Writer& json, const Snapshot& snapshot) {
  std::vector<uint32_t> branches(snapshot.holders.size());
  for (uint32_t number = 1; number < snapshot.branches.size(); ++number)
    if (const HolderId holder = snapshot.branches[number].holder; holder != HolderId::unnamed)
      branches[index_of(holder)] = number;
  json.Key("holders");
  json.StartArray();
  for (size_t index = 0; index < snapshot.holders.size(); ++index) {
    object(json, [&] {
      const std::string& path = snapshot.holders[index].path;
      field(json, "path", path);
      if (const std::string in_tree = path_of(snapshot, branches[index]);
          branches[index] && in_tree != path)
        field(json, "in_tree", in_tree);
    });
  }
  json.EndArray();
}

void write_malloc_pages(Writer& json, const Snapshot& snapshot) {
  const format::Native none;
  const format::Native& native = snapshot.native ? *snapshot.native : none;
  json.Key("malloc");
  object(json, [&] {
    field(json, "page_size", native.page_size);
    json.Key("pages");
    json.StartArray();
    for (const format::MallocPage& page : native.pages)
      write_numbers(json, std::vector<uint64_t>{page.address, page.used, page.free, page.resident});
    json.EndArray();
  });
}

}  // namespace

std::string encode_map_figures(const Report& report, const Snapshot& snapshot,
                               std::vector<std::string> notes) {
  if (report.types.size() < report.type_count)
    notes.push_back(fmt::format("To keep this file small, the table has the top {} of {} types.",
                                report.types.size(), report.type_count));
  if (snapshot.samples && snapshot.samples->rate > 1)
    notes.push_back(fmt::format("Sites are estimated from about one allocation in {}.",
                                format_count(snapshot.samples->rate)));
  Writer json;
  object(json, [&] {
    const std::string figures = render_json(report);
    json.Key("report");
    json.RawValue(figures.data(), figures.size(), rapidjson::kObjectType);
    list(json, "types", snapshot.types.names());
    write_holders(json, snapshot);
    write_flames(json, snapshot);
    write_malloc_pages(json, snapshot);
    field(json, "packed_bytes", usage_of(snapshot, {}).reclaimable_bytes);
    field(json, "gain", explain(report.verdict, report).gain);
    list(json, "notes", notes);
  });
  return json.text();
}

}  // namespace pagescope
