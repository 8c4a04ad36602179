#include "html/map_figures.h"

#include <fmt/core.h>

#include "analysis/blame/grouping.h"
#include "analysis/blame/stacks.h"
#include "html/map_flames.h"
#include "report/json/json.h"
#include "report/model/part_labels.h"
#include "text/json_writer.h"

namespace pagescope {
namespace {

constexpr size_t kMostStacks = 3000;

class Flames {
 public:
  void write_stacks(Writer& json, const char* key, std::vector<WeightedStack> stacks) {
    std::stable_sort(stacks.begin(), stacks.end(),
                     [](const auto& a, const auto& b) { return a.bytes > b.bytes; });
    WeightedStack rest{{{kSmallerStacks, "", 0}}, 0, 0};
    for (; stacks.size() > kMostStacks; stacks.pop_back()) rest.bytes += stacks.back().bytes;
    if (rest.bytes) stacks.push_back(rest);
    json.Key(key);
    json.StartArray();
    for (const WeightedStack& stack : stacks) {
      json.StartArray();
      write(json, stack.bytes);
      for (const StackFrame& frame : stack.frames) write(json, frames.index_of(frame));
      json.EndArray();
    }
    json.EndArray();
  }

  FlameFrames frames;
};

void write_labels(Writer& json, const Report& report) {
  const format::Commit& commit = report.commit;
  json.Key("labels");
  object(json, [&] {
    if (!commit.ledger) return;
    std::vector<std::string> keys = commit.ledger->unknown;
    for (const format::Amount& part : commit.ledger->parts) keys.push_back(part.key);
    for (const std::string& key : keys) {
      write(json, key);
      write(json, label_of(key, report.commit.heaps));
    }
  });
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
    notes.push_back(fmt::format("To fit, the table has the top {} of {} types.",
                                report.types.size(), report.type_count));
  if (snapshot.samples && snapshot.samples->rate > 1)
    notes.push_back(
        fmt::format("Sites are estimated from one allocation in {}.", snapshot.samples->rate));
  Writer json;
  object(json, [&] {
    const std::string figures = render_json(report);
    json.Key("report");
    json.RawValue(figures.data(), figures.size(), rapidjson::kObjectType);
    write_labels(json, report);
    list(json, "types", snapshot.types.names());
    json.Key("holders");
    json.StartArray();
    for (const format::Holder& holder : snapshot.holders) {
      object(json, [&] {
        field(json, "root", holder.root);
        field(json, "path", holder.path);
      });
    }
    json.EndArray();
    Flames flames;
    const Measure measure = all_move(report.heaps) ? Measure::live : Measure::pinned;
    json.Key("flames");
    object(json, [&] {
      if (!snapshot.holders.empty())
        flames.write_stacks(json, "holders", stacks_of(snapshot, measure, StackSource::holders));
      if (snapshot.samples)
        flames.write_stacks(json, "sites", stacks_of(snapshot, measure, StackSource::sites));
    });
    write_malloc_pages(json, snapshot);
    list(json, "frames", flames.frames.names);
    field(json, "packed_bytes", usage_of(snapshot, {}).reclaimable_bytes);
    list(json, "notes", notes);
  });
  return json.text();
}

}  // namespace pagescope
