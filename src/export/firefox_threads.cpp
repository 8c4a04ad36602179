#include "export/firefox_threads.h"

#include <algorithm>

#include "analysis/blame/usage.h"

namespace pagescope::firefox {
namespace {

Category category_of(Activity activity) {
  if (activity == Activity::collector) return Category::collection;
  if (activity == Activity::compiler) return Category::compiler;
  if (activity == Activity::profiler) return Category::snapshot;
  return is_wait(activity) ? Category::waiting : Category::running;
}

}  // namespace

std::vector<Track> tracks_of(const TimeSelection& selection) {
  std::map<std::pair<bool, uint32_t>, Track> tracks;
  selection.for_each([&](const TimeSample& sample) {
    const TimeThread& thread = selection.profile.threads[sample.thread];
    Track& track = tracks[{thread.id != thread.pid, thread.id}];
    track.thread = &thread;
    track.samples.push_back(sample);
  });
  return values_of(std::move(tracks));
}

// The viewer draws a sample only at its own time, so a long wait is spread over several.
void write_track(Writer& json, const Track& track, const TimeProfile& profile,
                 const SampledCalls& calls, Strings& strings) {
  constexpr uint32_t kMostPieces = 50;
  CallTree tree(strings);
  std::map<std::pair<uint32_t, Activity>, std::optional<Index>> nodes;
  for (const TimeSample& sample : track.samples) {
    std::optional<Index>& node = nodes[{sample.stack, sample.activity}];
    if (!node)
      node = tree.add_stack(calls.frames_of(sample.stack, sample.activity), Category::running,
                            category_of(sample.activity));
    const uint32_t step =
        is_wait(sample.activity) ? (sample.count - 1) / kMostPieces + 1 : sample.count;
    for (uint64_t done = 0; done < sample.count; done += step)
      tree.add_sample(node, std::min<uint64_t>(step, sample.count - done),
                      sample.time_us + done * profile.interval);
  }
  tree.write(json, "samples");
}

}  // namespace pagescope::firefox
