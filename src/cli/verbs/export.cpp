#include <fmt/core.h>

#include <array>
#include <string>
#include <vector>

#include "base/error.h"
#include "capture/capture.h"
#include "cli/console.h"
#include "cli/snapshot_choice.h"
#include "cli/time_focus.h"
#include "cli/verbs/verbs.h"
#include "export/collapsed.h"
#include "export/csv.h"
#include "export/firefox.h"
#include "export/pprof.h"
#include "export/request.h"
#include "query/history.h"
#include "query/time_samples.h"
#include "runtimes/profile.h"

namespace pagescope::cli {
namespace {

struct Options {
  std::vector<std::string> paths;
  std::string format;
  std::string output;
  std::string snapshot;
  std::string bytes;
  std::string stacks;
  std::string table;
  TimeFocus time;
};

// A format that holds one snapshot. CSV holds any number, so it is handled separately.
struct Format {
  const char* name;
  bool has_stacks;  // if not, it has every slot
  std::function<void(const Capture& capture, const ExportRequest& request, Output& output)> write;
  std::function<void(const Capture& capture, const TimeRequest& request, Output& output)>
      write_time{};
};

constexpr const char* kCsv = "csv";

std::vector<Format> formats() {
  const auto pprof = [](auto&, auto& request, auto& output) { export_pprof(request, output); };
  const auto collapsed = [](auto&, auto& request, auto& output) {
    export_collapsed(request, output);
  };
  const auto firefox = [](auto& capture, auto& request, auto& output) {
    const Timeline timeline = timeline_without_growth(capture);
    tell_each(timeline.warnings);
    export_firefox(request, timeline, output);
  };
  std::vector<Format> all{{"pprof", true, pprof, pprof},
                          {"collapsed", true, collapsed, collapsed},
                          {"firefox", true, firefox, firefox}};
  for (const RuntimeProfile* profile : runtime_profiles())
    for (const OwnExport& own : profile->exports)
      all.push_back({own.name, false, [&own](auto&, auto& request, auto& output) {
                       own.write(request.snapshot, output);
                     }});
  return all;
}

std::string format_names() {
  std::string names;
  for (const Format& format : formats()) names.append(format.name).append(", ");
  return names + kCsv;
}

Format format_named(const std::string& name) {
  for (const Format& format : formats())
    if (name == format.name) return format;
  throw Error(fmt::format("there is no format '{}'; choose from: {}", name, format_names()));
}

Measure measure_named(const std::string& name) {
  for (const auto measure :
       {Measure::live, Measure::garbage, Measure::pinned, Measure::allocated, Measure::native})
    if (name == name_of(measure)) return measure;
  if (name.empty()) return Measure::live;
  throw Error(
      fmt::format("--bytes takes live, garbage, pinned, allocated or native, not '{}'", name));
}

StackSource source_named(const std::string& name) {
  if (name.empty()) return StackSource::automatic;
  if (name == "sites") return StackSource::sites;
  if (name == "holders") return StackSource::holders;
  throw Error(fmt::format("--stacks takes sites or holders, not '{}'", name));
}

void require_stacks(const ExportRequest& request) {
  const bool by_holder = request.source == StackSource::holders;
  const bool by_site = request.source == StackSource::sites;
  if (request.measure == Measure::garbage && (by_holder || by_site))
    throw Error("garbage has only a type, and no holder or site; leave out --stacks");
  if (request.measure == Measure::allocated && by_holder)
    throw Error("allocated bytes have sites, and no holders; leave out --stacks");
  if ((by_site || request.measure == Measure::allocated) && !request.snapshot.samples)
    throw Error(
        fmt::format("snapshot {} of {} has no sites; record it with `pagescope run --sites`",
                    request.origin.snapshot_index, request.origin.path));
  const bool is_native = request.measure == Measure::native;
  if (is_native && (!request.snapshot.native || request.snapshot.native->owners.empty()))
    throw Error(
        fmt::format("snapshot {} of {} has no owners of native memory; record it with holders",
                    request.origin.snapshot_index, request.origin.path));
  if (by_holder && !is_native && request.snapshot.holders.empty())
    throw Error(fmt::format("snapshot {} of {} has no holders; leave out --stacks",
                            request.origin.snapshot_index, request.origin.path));
}

CsvTable table_named(const std::string& name) {
  if (name.empty() || name == "types") return CsvTable::types;
  if (name == "pages") return CsvTable::pages;
  if (name == "owners") return CsvTable::owners;
  if (name == "mappings") return CsvTable::mappings;
  throw Error(fmt::format("--table takes types, pages, owners or mappings, not '{}'", name));
}

void refuse_stack_options(const Options& options) {
  if (!options.bytes.empty() || !options.stacks.empty())
    throw Error(fmt::format("{} has no stacks; leave out --bytes and --stacks", options.format));
}

bool asks_for_heap(const Options& options) {
  return !options.bytes.empty() || !options.stacks.empty() || !options.snapshot.empty();
}

void export_time(const Options& options, const Format& format, const Capture& capture) {
  const TimeProfile profile = load_time_profile(capture);
  const TimeSelection selection(profile, options.time);
  tell_each(capture.warnings(std::nullopt));
  tell_each(profile.warnings);
  if (capture.snapshot_count())
    tell("this exports the samples of time; for the heap, add --bytes live");
  Output output(options.output);
  format.write_time(capture, {capture.process(), selection}, output);
  output.commit();
}

void export_snapshot(const Options& options) {
  const Format format = format_named(options.format);
  if (!format.has_stacks) refuse_stack_options(options);
  if (!options.table.empty()) throw Error("--table goes with --format csv");
  if (options.paths.size() > 1 || options.snapshot == "all")
    throw Error(fmt::format("{} holds one snapshot of one capture; for several, use --format csv",
                            format.name));
  const Measure measure = measure_named(options.bytes);
  const StackSource source = source_named(options.stacks);

  const Capture capture(options.paths.front());
  if (format.write_time && !asks_for_heap(options) &&
      (options.time.is_set() || has_time_samples(capture)))
    return export_time(options, format, capture);
  const size_t index = choose_snapshot(capture, options.snapshot);
  const Snapshot snapshot =
      capture.load(index, format.has_stacks ? Detail::tallies : Detail::slots);
  const ExportRequest request{capture.origin(index), snapshot, measure, source};
  require_stacks(request);
  tell_each(capture.warnings(index));
  if (const auto note = sampling_note(request); note && format.has_stacks) tell(*note);
  Output output(options.output);
  format.write(capture, request, output);
  output.commit();
}

// With `all`, damaged snapshots are left out. The capture's warnings name them.
std::vector<size_t> choose_snapshots(const Capture& capture, const std::string& choice) {
  if (choice != "all") return {choose_snapshot(capture, choice)};
  std::vector<size_t> indices;
  for (size_t index = 0; index < capture.snapshot_count(); ++index)
    if (!capture.snapshot(index).damage) indices.push_back(index);
  if (indices.empty()) indices.push_back(capture.choose());  // throws, with the reason
  return indices;
}

void export_table(const Options& options) {
  refuse_stack_options(options);
  const CsvTable table = table_named(options.table);
  Output output(options.output);
  write_csv_header(table, output);
  for (const std::string& path : options.paths) {
    const Capture capture(path);
    const std::vector<size_t> indices = choose_snapshots(capture, options.snapshot);
    tell_each(capture.warnings(indices.back()));
    for (const size_t index : indices) {
      const Snapshot snapshot = capture.load(index);
      write_csv_rows(
          table, {capture.origin(index), snapshot, Measure::live, StackSource::automatic}, output);
    }
  }
  output.commit();
}

int export_capture(Arguments& arguments) {
  Options options;
  arguments.repeatable("FILE", "", options.paths, "A capture, or several for csv");
  arguments.required("--format", "F", options.format, "One of: " + format_names());
  arguments.required("-o,--output", "OUT", options.output, "Where to write; - is standard output");
  arguments.optional("--snapshot", "N", options.snapshot,
                     "A number from 0, `peak`, or `all` for csv (default: the last exact one)");
  arguments.optional("--bytes", "B", options.bytes,
                     "live (the default), garbage, pinned, allocated or native");
  arguments.optional("--stacks", "S", options.stacks,
                     "sites (the default, if recorded) or holders");
  arguments.optional("--table", "T", options.table,
                     "For csv: types (the default), pages, owners or mappings");
  const TimeFocusOptions time_options(arguments);
  arguments.parse();

  options.time = time_options.focus();
  if (options.time.is_set() && (asks_for_heap(options) || options.format == kCsv ||
                                !format_named(options.format).write_time))
    throw Error(
        "--thread, --from and --to are for samples of time, in pprof, collapsed or firefox; leave "
        "out --bytes, --stacks and --snapshot");
  if (options.paths.empty()) throw Error("FILE is required; see `pagescope export --help`");
  for (const std::string& path : options.paths) refuse_to_overwrite(path, options.output);
  refuse_to_replace_a_capture(options.output);
  if (options.format == kCsv)
    export_table(options);
  else
    export_snapshot(options);
  return kExitDone;
}

}  // namespace

const Verb kExport{"export", "Write a snapshot, or samples of time, in another tool's format",
                   "  pagescope export heap.pgs --format pprof --bytes pinned -o heap.pb.gz\n"
                   "  pagescope export *.pgs --format csv --snapshot all -o types.csv",
                   export_capture};

}  // namespace pagescope::cli
