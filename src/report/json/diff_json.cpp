#include "report/json/diff_json.h"

#include "report/json/time_json.h"
#include "text/json_writer.h"

namespace pagescope {

static void write_members(Writer& json, const Change& change) {
  field(json, "before", change.before);
  field(json, "after", change.after);
  json.Key("change");
  json.Int64(static_cast<int64_t>(change.after - change.before));
}

static void write(Writer& json, const Change& change) {
  object(json, [&] { write_members(json, change); });
}

static void write(Writer& json, const AmountChange& amount) {
  object(json, [&] {
    field(json, "part", amount.key);
    write_members(json, amount);
    if (amount.estimated) field(json, "estimated", true);
  });
}

static void write(Writer& json, const UsageChange& change) {
  object(json, [&] {
    field(json, "name", change.name);
    field(json, "live", change.live);
    field(json, "live_bytes", change.live_bytes);
    field(json, "pinned_bytes", change.pinned_bytes);
    if (change.estimated) field(json, "estimated", true);
  });
}

static void write(Writer& json, const NotComparable& gap) {
  object(json, [&] {
    field(json, "what", gap.what);
    field(json, "why", gap.why);
  });
}

static void write(Writer& json, const Footprint& footprint) {
  object(json, [&] {
    field(json, "file", footprint.path);
    field(json, "index", footprint.snapshot_index);
    field(json, "exact", footprint.commit.exact);
    field(json, "trigger", footprint.commit.trigger);
    if (!footprint.warnings.empty()) list(json, "warnings", footprint.warnings);
  });
}

std::string render_diff_json(const Footprint& before, const Footprint& after, size_t top) {
  Diff diff = diff_of(before, after);
  Writer json;
  const auto list_top = [&](const char* key, const char* count_key, auto& rows) {
    if (!rows) return;
    field(json, count_key, rows->size());
    if (top && rows->size() > top) rows->resize(top);
    list(json, key, *rows);
  };
  object(json, [&] {
    field(json, "before", before);
    field(json, "after", after);
    for (const AmountChange& total : diff.totals) field<Change>(json, total.key.c_str(), total);
    list_top("ledger", "part_count", diff.ledger);
    list_top("types", "type_count", diff.types);
    list_top("roots", "root_count", diff.roots);
    list_top("holders", "holder_count", diff.holders);
    list_top("sites", "site_count", diff.sites);
    list_top("owners", "owner_count", diff.owners);
    if (diff.time) write_time_diff(json, *diff.time, top);
    list(json, "not_comparable", diff.not_comparable);
  });
  return json.text();
}

}  // namespace pagescope
