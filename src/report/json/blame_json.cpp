#include "report/json/blame_json.h"

#include <algorithm>

namespace pagescope {
namespace {

void write_usage(Writer& json, const Usage& usage) {
  field(json, "live", usage.live);
  field(json, "live_bytes", usage.live_bytes);
  if (usage.nonresident_bytes) field(json, "nonresident_bytes", usage.nonresident_bytes);
  field(json, "pinned_bytes", usage.pinned_bytes);
}

void write_holder(Writer& json, const HolderUsage& holder) {
  field(json, "path", holder.path);
  field(json, "root", holder.root);
  if (!holder.named) field(json, "named", false);
  write_usage(json, holder);
  field(json, "reclaimable_bytes", holder.reclaimable_bytes);
  if (holder.native_bytes) field(json, "native_bytes", holder.native_bytes);
}

void write_place(Writer& json, const Site& site) {
  if (!site.file.empty()) field(json, "file", site.file);
  if (site.line) field(json, "line", uint64_t{site.line});
  if (!site.function.empty()) field(json, "function", site.function);
  if (!site.is_user_code) field(json, "user_code", false);
  if (!site.package.empty()) field(json, "package", site.package);
}

void write_site(Writer& json, const SiteUsage& site) {
  write_place(json, site);
  write_usage(json, site);
  if (site.rate > 1) field(json, "estimated", true);
}

void write_function(Writer& json, const FunctionBytes& function) {
  field(json, "function", function.function);
  if (!function.file.empty()) field(json, "file", function.file);
  field(json, "allocated_bytes", function.allocated_bytes);
  field(json, "live_bytes", function.live_bytes);
}

}  // namespace

void write(Writer& json, const HolderUsage& holder) {
  object(json, [&] { write_holder(json, holder); });
}

void write(Writer& json, const SiteUsage& site) {
  object(json, [&] { write_site(json, site); });
}

void write(Writer& json, const TypeShare& type) {
  object(json, [&] {
    field(json, "name", type.name);
    write_usage(json, type);
  });
}

void write(Writer& json, const RootUsage& root) {
  object(json, [&] {
    write_holder(json, root);
    if (root.retained_bytes) field(json, "retained_bytes", *root.retained_bytes);
    if (root.shared_bytes) field(json, "shared_bytes", root.shared_bytes);
    if (!root.group.empty()) field(json, "group", root.group);
    list(json, "types", root.types);
    list(json, "paths", root.paths);
  });
}

void write(Writer& json, const LineUsage& line) {
  object(json, [&] {
    write_site(json, line);
    list(json, "types", line.types);
  });
}

void write(Writer& json, const Allocated& row) {
  object(json, [&] {
    field(json, "type", row.type);
    if (!row.site.function.empty()) write_place(json, row.site);
    field(json, "count", row.count);
    field(json, "bytes", row.bytes);
  });
}

void write(Writer& json, const FunctionBytes& function) {
  object(json, [&] { write_function(json, function); });
}

void write(Writer& json, const FunctionUsage& function) {
  object(json, [&] {
    write_function(json, function);
    field(json, "own_allocated_bytes", function.own_allocated_bytes);
    field(json, "own_live_bytes", function.own_live_bytes);
    list(json, "callers", function.callers);
    list(json, "callees", function.callees);
  });
}

void write(Writer& json, const SizeUsage& size) {
  object(json, [&] {
    field(json, "kind", name_of(size.kind));
    if (size.size) field(json, "size", size.size);
    write_usage(json, size);
  });
}

void write(Writer& json, const PackageUsage& package) {
  object(json, [&] {
    field(json, "name", package.name);
    field(json, "live_bytes", package.live_bytes);
    if (package.native_bytes) field(json, "native_bytes", package.native_bytes);
    if (package.allocated_bytes) field(json, "allocated_bytes", package.allocated_bytes);
  });
}

void write(Writer& json, const Retained& row) {
  object(json, [&] {
    field(json, "path", row.path);
    if (row.members > 1) field(json, "count", uint64_t{row.members});
    field(json, row.is_exact ? "retained_bytes" : "retained_bytes_at_most", row.retained_bytes);
    if (row.shared_bytes) field(json, "shared_bytes", row.shared_bytes);
    if (row.native_bytes) field(json, "native_bytes", row.native_bytes);
    if (row.nonresident_bytes) field(json, "nonresident_bytes", row.nonresident_bytes);
    field(json, "live", row.objects);
    field(json, "type", row.type);
    if (!row.children.empty()) list(json, "children", row.children);
  });
}

void write(Writer& json, const SharedMemory& shared) {
  object(json, [&] {
    list(json, "roots", shared.roots);
    if (shared.has_more_roots) field(json, "has_more_roots", true);
    field(json, "bytes", shared.bytes);
    if (shared.estimated) field(json, "estimated", true);
  });
}

void write_blame_members(Writer& json, const Report& report) {
  if (const auto& together = report.fix_together) {
    json.Key("fix_together");
    object(json, [&] {
      list(json, "types", together->types);
      field(json, "reclaimable_bytes", together->reclaimable_bytes);
      field(json, "separately_bytes", together->separately_bytes);
    });
  }
  list(json, "sizes", report.sizes);
  if (const auto& unnamed = report.coverage.without_holder) {
    list(json, "holders", report.roots);
    json.Key("unnamed_holder");
    object(json, [&] {
      write_usage(json, *unnamed);
      json.Key("share");
      json.Double(static_cast<double>(unnamed->live_bytes) /
                  static_cast<double>(std::max<Bytes>(1, report.coverage.all.live_bytes)));
      if (!report.commit.exact) field(json, "includes_dead", true);
    });
  }
  if (report.retention) {
    field(json, "retained_count", report.retained_count);
    list(json, "retained", report.retention->roots);
    list(json, "shared", report.retention->shared);
  }
  if (!report.sites_rate) return;
  field(json, "sites_rate", *report.sites_rate);
  list(json, "sites", report.lines);
  list(json, "packages", report.packages);
  if (report.selects_holder) return;
  json.Key("allocated");
  object(json, [&] {
    field(json, "count", report.allocated.count);
    field(json, "bytes", report.allocated.bytes);
    field(json, "estimated", *report.sites_rate > 1);
    list(json, "by_type", report.allocated.by_type);
    list(json, "by_line", report.allocated.by_line);
  });
  list(json, "functions", report.functions);
}

}  // namespace pagescope
