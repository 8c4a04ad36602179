#include "report/json/compaction_json.h"

#include "analysis/pages/compaction.h"

namespace pagescope {

void write(Writer& json, const format::Blocker& blocker) {
  json.StartObject();
  field(json, "type", blocker.type);
  if (!blocker.holder.empty()) field(json, "holder", blocker.holder);
  field(json, "objects", blocker.objects);
  field(json, "pages", blocker.pages);
  json.EndObject();
}

void write(Writer& json, const format::Compaction& forecast) {
  json.StartObject();
  field(json, "pages_before", forecast.pages_before);
  field(json, "pages_after", forecast.pages_after);
  field(json, "freed_pages", freed_pages(forecast));
  field(json, "freed_bytes", freed_bytes(forecast));
  field(json, "blocked_pages", forecast.blocked_pages);
  list(json, "blockers", forecast.blockers);
  json.EndObject();
}

}  // namespace pagescope
