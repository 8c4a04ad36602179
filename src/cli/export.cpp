#include <fmt/core.h>

#include <array>

#include "capture/capture.h"
#include "capture/errors.h"
#include "cli/console.h"
#include "cli/snapshot_choice.h"
#include "cli/verbs.h"
#include "export/julia_json.h"
#include "export/request.h"

namespace pagescope::cli {
namespace {

struct Format {
  const char* name;
  Detail detail;
  void (*write)(const ExportRequest& request, Output& output);
};

void write_julia_json(const ExportRequest& request, Output& output) {
  export_julia_json(request.snapshot, output);
}

constexpr std::array kFormats{
    Format{"julia-json", Detail::slots, write_julia_json},
};

std::string format_names() {
  std::string names;
  for (const Format& format : kFormats) names.append(names.empty() ? "" : ", ").append(format.name);
  return names;
}

const Format& format_named(const std::string& name) {
  for (const Format& format : kFormats)
    if (name == format.name) return format;
  throw Error(fmt::format("there is no format '{}'; choose from: {}", name, format_names()));
}

Measure measure_named(const std::string& name) {
  for (const auto measure : {Measure::live, Measure::garbage, Measure::pinned, Measure::allocated})
    if (name == name_of(measure)) return measure;
  if (name.empty()) return Measure::live;
  throw Error(fmt::format("--bytes takes live, garbage, pinned or allocated, not '{}'", name));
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
                    request.index, request.capture.path()));
  if (by_holder && request.snapshot.holders.empty())
    throw Error(fmt::format("snapshot {} of {} has no holders; leave out --stacks", request.index,
                            request.capture.path()));
}

int export_capture(Arguments& arguments) {
  std::string path;
  std::string format_name;
  std::string output_path;
  std::string snapshot;
  std::string bytes;
  std::string stacks;
  arguments.required("FILE", "", path, "A capture");
  arguments.required("--format", "F", format_name, "One of: " + format_names());
  arguments.required("-o,--output", "OUT", output_path, "Where to write; - is standard output");
  add_snapshot_option(arguments, snapshot);
  arguments.optional("--bytes", "B", bytes, "live (the default), garbage, pinned or allocated");
  arguments.optional("--stacks", "S", stacks, "sites (the default, if recorded) or holders");
  arguments.parse();

  const Format& format = format_named(format_name);
  const Measure measure = measure_named(bytes);
  const StackSource source = source_named(stacks);
  refuse_to_overwrite(path, output_path);
  const Capture capture(path);
  const size_t index = choose_snapshot(capture, snapshot);
  const Snapshot loaded = capture.load(index, format.detail);
  tell_each(capture.warnings(index));
  const ExportRequest request{capture, index, loaded, measure, source};
  require_stacks(request);
  Output output(output_path);
  format.write(request, output);
  output.commit();
  return kExitDone;
}

}  // namespace

const Verb kExport{"export", "Write a snapshot in another tool's format",
                   "  pagescope export heap.pgs --format julia-json -o pages.json", export_capture};

}  // namespace pagescope::cli
