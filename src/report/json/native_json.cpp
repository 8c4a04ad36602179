#include "report/json/native_json.h"

namespace pagescope {

void write(Writer& json, const NativeLine& line) {
  object(json, [&] {
    if (!line.file.empty()) field(json, "file", line.file);
    if (line.line) field(json, "line", uint64_t{line.line});
    if (!line.function.empty()) field(json, "function", line.function);
    if (!line.is_user_code) field(json, "user_code", false);
    if (!line.package.empty()) field(json, "package", line.package);
    if (!line.library.empty()) field(json, "library", line.library);
    field(json, "bytes", line.bytes);
  });
}

static void write(Writer& json, const NativeHolder& holder) {
  object(json, [&] {
    field(json, "path", holder.path);
    field(json, "root", holder.root);
    if (holder.objects) field(json, "objects", holder.objects);
    field(json, "bytes", holder.bytes);
  });
}

static void write_blocks(Writer& json, const format::Blocks& blocks) {
  field(json, "blocks", blocks.count);
  field(json, "bytes", blocks.resident);
  field(json, "allocated_bytes", blocks.bytes);
  field(json, "pinned_bytes", blocks.pinned);
}

static void write(Writer& json, const format::BlockSize& size) {
  object(json, [&] {
    field(json, "size", size.size);
    write_blocks(json, size.blocks);
  });
}

static void write_origin(Writer& json, const OwnerUsage& owner) {
  if (!owner.library.empty()) field(json, "library", owner.library);
  if (owner.objects) field(json, "objects", owner.objects);
}

static void write(Writer& json, const OwnerUsage& owner) {
  object(json, [&] {
    field(json, "name", owner.is_mapping() ? name_of_mappings(owner) : owner.name);
    field(json, "kind", owner.is_mapping() ? owner.mapping_kind : owner.kind);
    if (owner.is_mapping()) {
      if (owner.path.rfind('/', 0) == 0) field(json, "path", owner.path);
      field(json, "count", owner.blocks.count);
      field(json, "rss", owner.blocks.resident);
      field(json, "pss", owner.pss);
      if (!owner.name.empty()) field(json, "owner", owner.name);
      if (!owner.name.empty()) field(json, "owner_kind", owner.kind);
    } else {
      write_blocks(json, owner.blocks);
    }
    write_origin(json, owner);
    if (owner.main_holder()) field(json, "holder", owner.holders.front().path);
    if (!owner.sites.empty()) field(json, "site", owner.sites.front());
    if (!owner.holders.empty()) list(json, "holders", owner.holders);
    if (!owner.sites.empty()) list(json, "sites", owner.sites);
  });
}

void write_owner_members(Writer& json, const OwnerUsage& owner) {
  if (owner.is_of_objects()) field(json, "type", owner.name);
  if (!owner.name.empty()) field(json, "owner", owner.name);
  field(json, "owner_kind", owner.kind);
  if (owner.is_mapping()) field(json, "mapping", name_of_mappings(owner));
  write_origin(json, owner);
}

void write_native_members(Writer& json, const Report& report) {
  if (!report.native) return;
  const NativeUsage& native = *report.native;
  json.Key("native");
  object(json, [&] {
    field(json, "allocator", native.allocator);
    if (const auto& totals = native.totals) {
      field(json, "used_bytes", totals->used);
      field(json, "used_resident_bytes", totals->used_resident);
      field(json, "free_bytes", totals->free);
      field(json, "free_resident_bytes", totals->free_resident);
      if (totals->trimmable) field(json, "trimmable_bytes", *totals->trimmable);
      if (totals->retained) field(json, "retained_bytes", *totals->retained);
      list(json, "sizes", native.sizes);
    }
    if (native.unreferenced_bytes) field(json, "unreferenced_bytes", *native.unreferenced_bytes);
    if (report.owner_count) field(json, "owner_count", report.owner_count);
    if (report.owner_count) list(json, "owners", native.owners);
    if (report.coverage.has_sites) list(json, "sites", native.sites);
  });
  field(json, "mapping_count", report.mapping_count);
  list(json, "mappings", native.mappings);
}

}  // namespace pagescope
