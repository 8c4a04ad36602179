#include "report/json/regions_json.h"

namespace pagescope {

void write(Writer& json, const HumongousObjects& objects) {
  object(json, [&] {
    field(json, "name", objects.name);
    field(json, "size", objects.size);
    field(json, "live", objects.live);
    field(json, "regions", objects.regions);
    field(json, "waste_bytes", objects.waste_bytes);
    field(json, "shrink_by", objects.shrink_by);
  });
}

void write(Writer& json, const RegionChoice& choice) {
  object(json, [&] {
    field(json, "region_size", choice.region_size);
    field(json, "humongous", choice.humongous);
    field(json, "waste_bytes", choice.waste_bytes);
    field(json, "estimated_end_bytes", choice.end_bytes);
  });
}

static void write_humongous(Writer& json, Humongous humongous, size_t top) {
  field(json, "region_size", humongous.region_size);
  field(json, "waste_bytes", humongous.waste_bytes);
  field(json, "object_rows", humongous.objects.size());
  if (top && top < humongous.objects.size()) humongous.objects.resize(top);
  list(json, "objects", humongous.objects);
  list(json, "region_sizes", humongous.region_sizes);
  if (humongous.better) field(json, "advised_region_size", humongous.better->region_size);
}

void write_region_members(Writer& json, const Report& report) {
  if (!report.regions) return;
  const RegionHeap& heap = *report.regions;
  json.Key("heap");
  object(json, [&] {
    if (heap.limit) field(json, "limit", *heap.limit);
    field(json, "committed", heap.committed);
    field(json, "used", heap.used);
  });
  json.Key("regions");
  json.StartArray();
  for (const auto& kind : heap.kinds) {
    object(json, [&] {
      field(json, "kind", name_of_kind(kind.first));
      if (kind.second.count) field(json, "count", kind.second.count);
      field(json, "bytes", kind.second.bytes);
      field(json, "live_bytes", kind.second.live_bytes);
      field(json, "garbage_bytes", kind.second.garbage_bytes);
      field(json, "waste_bytes", kind.second.waste_bytes);
    });
  }
  json.EndArray();
  if (!report.humongous) return;
  json.Key("humongous");
  object(json, [&] { write_humongous(json, *report.humongous, report.top); });
}

}  // namespace pagescope
