// An input that starts with the magic bytes is a capture. Checksums would stop nearly all of those,
// so any other input is a list of payloads, which get a valid container here. Each is a byte for
// its kind, a byte for its snapshot, two for its size, and its bytes.
#include "capture/capture.h"

#include <rapidjson/reader.h>

#include <stdexcept>

#include "base/error.h"
#include "export/collapsed.h"
#include "export/csv.h"
#include "export/firefox.h"
#include "export/pprof.h"
#include "fuzz/targets.h"
#include "html/map_page.h"
#include "html/map_svg.h"
#include "query/map.h"
#include "query/merge.h"
#include "query/reports.h"
#include "query/time_samples.h"
#include "report/json/diff_json.h"
#include "report/json/json.h"
#include "report/model/report_sum.h"
#include "report/text/diff_text.h"
#include "report/text/text.h"
#include "report/text/views.h"
#include "support/memory_file.h"

namespace pagescope::test {
namespace {

std::string capture_from(std::string_view input) {
  if (input.substr(0, format::kMagic.size()) == format::kMagic) return std::string(input);
  std::string bytes = format::encode_file_header();
  while (input.size() >= 4) {
    const auto byte = [&](size_t at) { return static_cast<uint8_t>(input[at]); };
    const std::string_view payload = input.substr(4, byte(2) | byte(3) << 8);
    bytes += format::encode_chunk(format::ChunkKind{byte(0)}, byte(1), payload);
    input.remove_prefix(4 + payload.size());
  }
  return bytes;
}

// One step's error must not keep the fuzzer from the next.
template <class Step>
void attempt(Step&& step) try {
  step();
} catch (const format::Malformed&) {
  throw;  // its message names no file, so it must never reach the user
} catch (const Error& error) {
  if (!*error.what()) throw;
}

void check_json(const std::string& text) {
  rapidjson::StringStream stream(text.c_str());
  rapidjson::BaseReaderHandler<> nothing;
  if (rapidjson::Reader().Parse<rapidjson::kParseValidateEncodingFlag>(stream, nothing).IsError())
    throw std::logic_error("this is not JSON: " + text);
}

void check_text(const std::string& text) {
  for (const char byte : text)
    if (byte != '\n' && static_cast<uint8_t>(byte) < ' ')
      throw std::logic_error("a control character reaches the terminal: " + text);
}

void render(const Report& report) {
  check_json(render_json(report));
  check_text(render_text(report, {}));
  check_text(render_text(report, {/*columns=*/40, /*colour=*/false, /*one_screen=*/false}));
}

void report_on(const Capture& capture) {
  Report report = make_report(capture, capture.choose());
  add_timeline(report, capture);
  render(report);
  for (const char* view : {"type", "holder", "site", "size", "time", "function", "allocated"})
    attempt([&] { check_text(render_view(report, view, {})); });
  Focus focus;
  if (!report.types.empty()) focus.type = report.types.front().name;
  check_text(render_view(make_report(capture, report.snapshot_index, 0, focus), "", {}));
}

void compare_and_merge(const Capture& capture) {
  const Footprint before = footprint_of(capture, capture.choose_peak());
  const Footprint after = footprint_of(capture, capture.choose());
  check_json(render_diff_json(before, after, 0));
  check_text(render_diff_text(before, after, kDefaultTop, {}));
  const auto choose = [](const Capture& each) { return each.choose(); };
  render(merge_reports({capture.path(), capture.path()}, choose, kDefaultTop, {}));
}

void export_each_format(const Capture& capture) {
  const size_t index = capture.choose();
  const Snapshot snapshot = capture.load(index);
  Output output("/dev/null");
  ExportRequest request{capture.origin(index), snapshot, Measure::live, StackSource::automatic};
  export_pprof(request, output);
  export_firefox(request, timeline_without_growth(capture), output);
  for (const auto table : {CsvTable::types, CsvTable::pages, CsvTable::owners, CsvTable::mappings})
    write_csv_rows(table, request, output);
  stacks_of(snapshot, Measure::native);
  request.measure = Measure::pinned;
  export_collapsed(request, output);
}

void draw(const std::string& path) {
  const Capture capture(path);
  const Snapshot snapshot = capture.load(capture.choose(0));
  render_map_svg(make_report(capture, 0, snapshot), snapshot);
  render_map_page({load_for_map(capture, 0)});
}

void read_time(const Capture& capture) {
  render(make_time_report({capture.path()}, kDefaultTop, {}));
  const TimeProfile profile = load_time_profile(capture);
  const TimeSelection selection(profile, {{}, 1000, 900'000});
  const TimeRequest request{capture.process(), selection};
  Output output("/dev/null");
  export_pprof(request, output);
  export_collapsed(request, output);
  export_firefox(request, timeline_without_growth(capture), output);
  pack_time(profile, 1U << 20);
}

void read_every_way(const std::string& path, size_t choice) {
  const Capture capture(path);
  capture.verify();
  if (const auto report = make_ledger_report(capture)) render(*report);
  attempt([&] { read_time(capture); });
  attempt([&] { report_on(capture); });
  // These are slow, so an input takes only one.
  if (choice % 4 == 0) compare_and_merge(capture);
  if (choice % 4 == 1) export_each_format(capture);
  if (choice % 4 == 2) draw(path);
}

}  // namespace
}  // namespace pagescope::test

int fuzz_capture(const uint8_t* data, size_t size) {
  using namespace pagescope::test;
  const MemoryFile file(capture_from({reinterpret_cast<const char*>(data), size}));
  attempt([&] { read_every_way(file.path(), size); });
  return 0;
}
