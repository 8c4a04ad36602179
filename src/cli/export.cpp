#include <fmt/core.h>

#include <array>

#include "capture/capture.h"
#include "capture/errors.h"
#include "cli/console.h"
#include "cli/snapshot_choice.h"
#include "cli/verbs.h"
#include "export/julia_json.h"

namespace pagescope::cli {
namespace {

struct Format {
  const char* name;
  Detail detail;
  void (*write)(const Snapshot& snapshot, Output& output);
};

constexpr std::array kFormats{Format{"julia-json", Detail::slots, export_julia_json}};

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

int export_capture(Arguments& arguments) {
  std::string path;
  std::string format_name;
  std::string output_path;
  std::string snapshot;
  arguments.required("FILE", "", path, "A capture");
  arguments.required("--format", "F", format_name, "One of: " + format_names());
  arguments.required("-o,--output", "OUT", output_path, "Where to write; - is standard output");
  add_snapshot_option(arguments, snapshot);
  arguments.parse();

  const Format& format = format_named(format_name);
  refuse_to_overwrite(path, output_path);
  const Capture capture(path);
  const size_t index = choose_snapshot(capture, snapshot);
  const Snapshot loaded = capture.load(index, format.detail);
  tell_each(capture.warnings(index));
  Output output(output_path);
  format.write(loaded, output);
  output.commit();
  return kExitDone;
}

}  // namespace

const Verb kExport{"export", "Write a snapshot in another tool's format",
                   "  pagescope export heap.pgs --format julia-json -o pages.json", export_capture};

}  // namespace pagescope::cli
