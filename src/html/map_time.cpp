#include "html/map_time.h"

#include <algorithm>
#include <array>

#include "html/map_flames.h"
#include "report/json/time_json.h"

namespace pagescope {
namespace {

constexpr uint64_t kMostSlices = 500;
constexpr size_t kMostReadings = 2000, kRows = 15;

// 1, 2 or 5 times a power of ten, so that a range on the page is easy to type after --from.
uint64_t slice_for(uint64_t length_us) {
  for (uint64_t power = 10'000;; power *= 10)
    for (const uint64_t factor : {1, 2, 5})
      if (length_us < power * factor * kMostSlices) return power * factor;
}

void write_readings(Writer& json, const std::vector<format::RssReading>& readings) {
  const size_t step = readings.size() / kMostReadings + 1;
  json.Key("rss");
  json.StartArray();
  for (auto first = readings.begin(); first != readings.end();) {
    const auto end =
        first + std::min<ptrdiff_t>(static_cast<ptrdiff_t>(step), readings.end() - first);
    const auto highest = std::max_element(std::exchange(first, end), end,
                                          [](auto a, auto b) { return a.bytes < b.bytes; });
    write_numbers(json, std::array{highest->time_us, highest->bytes});
  }
  json.EndArray();
}

}  // namespace

std::string encode_map_time(const TimeProfile& profile, size_t most_stacks) {
  const TimeSelection selection(profile, {});
  const SampledCalls calls(profile);
  const uint64_t slice_us = slice_for(profile.end_us - profile.start_us);

  const StackCounts counts = selection.counts();
  std::vector<std::pair<StackCounts::key_type, uint64_t>> ranked(counts.begin(), counts.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](auto a, auto b) { return a.second > b.second; });
  ranked.resize(std::min(ranked.size(), most_stacks));
  std::map<StackCounts::key_type, uint64_t> numbers;
  for (const auto& [key, count] : ranked) numbers.emplace(key, numbers.size());

  std::map<std::pair<uint64_t, uint64_t>, uint64_t> cells;  // by slice and stack
  selection.for_each([&](const TimeSample& sample) {
    const auto found = numbers.find({sample.stack, sample.activity});
    const uint64_t stack = found == numbers.end() ? numbers.size() : found->second;
    TimeSample rest = sample;
    // No real wait is longer than the run.
    for (uint64_t slices = 0; rest.count; ++slices) {
      const uint64_t slice = rest.time_us / slice_us;
      const uint32_t before = rest.count;
      rest = cut_to(rest, profile.interval, (slice + 1) * slice_us, UINT64_MAX);
      if (slices > kMostSlices) rest.count = 0;
      cells[{slice, stack}] += before - rest.count;
    }
  });

  Writer json;
  json.SetFormatOptions(rapidjson::kFormatSingleLineArray);
  object(json, [&] {
    field(json, "report", time_usage_of(selection, kRows));
    field(json, "slice_us", slice_us);
    FlameFrames frames;
    json.Key("stacks");
    json.StartArray();
    for (const auto& [key, count] : ranked) {
      std::vector<uint64_t> stack;
      for (const StackFrame& frame : calls.frames_of(key.first, key.second))
        stack.push_back(frames.index_of(frame));
      write_numbers(json, stack);
    }
    write_numbers(json, std::array{frames.index_of({kSmallerStacks, "", 0})});
    json.EndArray();
    frames.write(json);
    json.Key("cells");
    json.StartArray();
    for (const auto& [cell, count] : cells)
      write_numbers(json, std::array{cell.first, cell.second, count});
    json.EndArray();
    write_readings(json, profile.rss);
  });
  return json.text();
}

}  // namespace pagescope
