#include "query/map.h"

#include "cli/snapshot_path.h"
#include "cli/verbs/verbs.h"
#include "export/output.h"
#include "html/map_page.h"
#include "html/map_svg.h"
#include "report/json/diff_json.h"

namespace pagescope::cli {
namespace {

constexpr size_t kRowsOfDiff = 200;

struct Chosen {
  Capture capture;
  size_t index;
};

std::string svg_of(const Chosen& chosen) {
  const Snapshot snapshot = chosen.capture.load(chosen.index);
  return render_map_svg(make_report(chosen.capture, chosen.index, snapshot), snapshot);
}

std::string html_of(const std::vector<Chosen>& all) {
  std::vector<MapSource> sources;
  sources.reserve(all.size());
  for (const auto& [capture, index] : all)
    sources.push_back(load_for_map(capture, index, all.size()));
  if (all.size() == 1) return render_map_page(sources);
  return render_map_page(sources,
                         render_diff_json(footprint_of(all[0].capture, all[0].index),
                                          footprint_of(all[1].capture, all[1].index), kRowsOfDiff));
}

int map(Arguments& arguments) {
  std::vector<std::string> paths;
  std::string output_path;
  std::string snapshot;
  arguments.repeatable("FILE", "", paths, "A capture, or two to show side by side; FILE@N works");
  arguments.required("-o,--output", "OUT", output_path,
                     "An .html or .svg file; - is HTML on standard output");
  add_snapshot_option(arguments, snapshot);
  arguments.parse();
  const bool is_svg = std::filesystem::path(output_path).extension() == ".svg";
  if (paths.empty() || paths.size() > (is_svg ? 1 : 2))
    throw Error("give one capture, or two for HTML; see `pagescope map --help`");

  std::vector<Chosen> sources;
  for (const std::string& text : paths) {
    const SnapshotPath path = parse_snapshot_path(text);
    refuse_to_overwrite(path.file, output_path);
    Capture capture(path.file);
    const size_t index = choose_snapshot(capture, path.choice.empty() ? snapshot : path.choice);
    tell_each(capture.warnings(index));
    sources.push_back({std::move(capture), index});
  }
  refuse_to_replace_a_capture(output_path);
  Output output(output_path);
  output.write(is_svg ? svg_of(sources.front()) : html_of(sources));
  output.commit();
  return kExitDone;
}

}  // namespace

const Verb kMap{"map", "Draw the heap's pages, as one interactive file that works offline",
                "  pagescope map heap.pgs -o heap.html\n"
                "  pagescope map before.pgs after.pgs -o both.html\n"
                "  pagescope map heap.pgs@peak -o heap.svg",
                map};

}  // namespace pagescope::cli
