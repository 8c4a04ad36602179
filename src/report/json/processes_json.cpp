#include "report/json/processes_json.h"

namespace pagescope {

void write(Writer& json, const ProcessRow& row) {
  object(json, [&] {
    if (row.process.pid) field(json, "pid", row.process.pid);
    if (!row.process.host.empty()) field(json, "host", row.process.host);
    field(json, "file", row.file);
    field(json, "runtime", row.process.runtime);
    field(json, "snapshot", row.snapshot_index);
    if (row.rss) field(json, "rss", *row.rss);
    field(json, "live_bytes", row.live_bytes);
    field(json, "waste_bytes", row.waste_bytes);
    field(json, "cause", name_of(row.cause));
    if (row.peak_cause) field(json, "peak_cause", name_of(*row.peak_cause));
  });
}

void write_process_members(Writer& json, const Report& report) {
  if (!report.partial.empty()) list(json, "partial", report.partial);
  if (!report.by_process.empty()) list(json, "by_process", report.by_process);
}

}  // namespace pagescope
