#include "analysis/time/time_usage.h"

#include <map>
#include <tuple>

#include "base/error.h"

namespace pagescope {
namespace {

constexpr Bytes kLeastRise = 8U << 20;
constexpr size_t kRowsOfRise = 5;

template <class Row>
void sort_by_time(std::vector<Row>& rows) {
  std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return std::tie(a.self, a.total) > std::tie(b.self, b.total);
  });
}

template <class Row>
void sort_by_samples(std::vector<Row>& rows) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row& a, const Row& b) { return a.samples > b.samples; });
}

template <class Rows>
void keep(Rows& rows, size_t top) {
  if (top && rows.size() > top) rows.resize(top);
}

class Tallies {
 public:
  explicit Tallies(const SampledCalls& calls) : frames_(calls.frames) {
    std::map<std::tuple<std::string, std::string, std::string>, uint32_t> numbers;
    for (const format::Frame& frame : frames_) {
      const auto [entry, is_new] =
          numbers.try_emplace({frame.function, frame.file, frame.library}, functions_.size());
      if (is_new) functions_.push_back({{frame.function, frame.file, frame.library}});
      function_of_.push_back(entry->second);
    }
  }

  // A function that recurs counts once, and so does each of its lines and callers.
  void add(const std::vector<uint32_t>& calls, uint64_t count) {
    samples_ += count;
    ++stack_;
    bool has_users_line = false;
    for (size_t depth = 0; depth < calls.size(); ++depth) {
      const format::Frame& frame = frames_[calls[depth]];
      const uint32_t number = function_of_[calls[depth]];
      Function& function = functions_[number];
      add_to(function.time, count, depth == 0);
      if (frame.line) add_to(function.lines[frame.line], count, depth == 0);
      if (frame.is_user_code && frame.package.empty())
        add_to(lines_[{number, frame.line}], count, !std::exchange(has_users_line, true));
      if (depth == 0) continue;
      const uint32_t callee = function_of_[calls[depth - 1]];
      add_to(function.callees[callee], count, false);
      add_to(functions_[callee].callers[number], count, false);
    }
  }

  // Of the functions, only those of that name, unless it is empty.
  TimeLists lists(const std::string& name, size_t top) const {
    TimeLists lists{samples_, {}, {}};
    for (const Function& function : functions_)
      if (function.time.total && (name.empty() || function.name.name == name))
        lists.functions.push_back(row_of(function, top));
    for (const auto& [key, time] : lines_) {
      const FunctionName& function = functions_[key.first].name;
      lists.lines.push_back({{function.file, key.second, function.name, true}, time});
    }
    sort_by_time(lists.functions);
    sort_by_time(lists.lines);
    return lists;
  }

 private:
  struct Tally : TimeShare {
    uint64_t last_stack = 0;
  };
  struct Function {
    FunctionName name;
    Tally time{};
    std::map<uint32_t, Tally> lines{}, callers{}, callees{};
  };

  void add_to(Tally& tally, uint64_t count, bool is_innermost) const {
    if (is_innermost) tally.self += count;
    if (std::exchange(tally.last_stack, stack_) != stack_) tally.total += count;
  }

  FunctionTime row_of(const Function& function, size_t top) const {
    const auto neighbours = [&](const std::map<uint32_t, Tally>& tallies) {
      std::vector<std::pair<uint64_t, uint32_t>> ranked;
      ranked.reserve(tallies.size());
      for (const auto& [number, tally] : tallies) ranked.emplace_back(tally.total, number);
      std::sort(ranked.rbegin(), ranked.rend());
      keep(ranked, top);
      std::vector<FunctionTime::Neighbour> rows;
      rows.reserve(ranked.size());
      for (const auto& [samples, number] : ranked)
        rows.push_back({functions_[number].name, samples});
      return rows;
    };
    FunctionTime row{function.name,
                     function.time,
                     {},
                     neighbours(function.callers),
                     neighbours(function.callees)};
    for (const auto& [line, time] : function.lines) row.lines.push_back({time, line});
    sort_by_time(row.lines);
    keep(row.lines, top);
    return row;
  }

  const std::vector<format::Frame>& frames_;
  std::vector<uint32_t> function_of_;  // by frame
  std::vector<Function> functions_;
  std::map<std::pair<uint32_t, uint32_t>, Tally> lines_;  // by function and line
  uint64_t samples_ = 0, stack_ = 0;
};

std::optional<RssRise> rise_in(const TimeSelection& selection, const SampledCalls& calls) {
  std::vector<format::RssReading> readings;
  for (const format::RssReading& reading : selection.profile.rss)
    if (reading.time_us >= selection.focus.from_us && reading.time_us < selection.focus.to_us)
      readings.push_back(reading);
  const auto ends = steepest_rise(readings);
  if (!ends) return std::nullopt;
  Tallies tallies(calls);
  for (const auto& [key, count] :
       selection.within(ends->first.time_us, ends->second.time_us + 1).counts())
    if (!is_wait(key.second)) tallies.add(calls.of(key.first, key.second), count);
  RssRise rise{tallies.lists({}, kRowsOfRise), ends->first, ends->second};
  keep(rise.functions, kRowsOfRise);
  keep(rise.lines, kRowsOfRise);
  return rise;
}

std::vector<ThreadTime> threads_in(const TimeSelection& selection) {
  std::map<uint32_t, ThreadTime> threads;
  selection.for_each([&](const TimeSample& sample) {
    const auto [entry, is_new] = threads.try_emplace(sample.thread);
    if (is_new) entry->second = {selection.profile.threads[sample.thread], 0};
    entry->second.samples += sample.count;
  });
  std::vector<ThreadTime> rows = values_of(std::move(threads));
  sort_by_samples(rows);
  return rows;
}

}  // namespace

// The stretch that gains the most on a line that climbs at half of the average rate. So steady
// growth gives the whole run, and a jump in a long run gives only the jump.
std::optional<std::pair<format::RssReading, format::RssReading>> steepest_rise(
    const std::vector<format::RssReading>& readings) {
  if (readings.empty()) return std::nullopt;
  Bytes lowest = readings.front().bytes;
  Bytes largest_rise = 0;
  for (const format::RssReading& reading : readings) {
    lowest = std::min(lowest, reading.bytes);
    largest_rise = std::max(largest_rise, reading.bytes - lowest);
  }
  if (largest_rise < kLeastRise) return std::nullopt;
  const double slope = static_cast<double>(largest_rise) / 2 /
                       static_cast<double>(readings.back().time_us - readings.front().time_us + 1);
  const auto height = [&](const format::RssReading& reading) {
    return static_cast<double>(reading.bytes) - slope * static_cast<double>(reading.time_us);
  };
  format::RssReading low = readings.front();
  std::pair best{low, low};
  for (const format::RssReading& reading : readings) {
    if (height(reading) <= height(low)) low = reading;
    if (height(reading) - height(low) > height(best.second) - height(best.first))
      best = {low, reading};
  }
  return best;
}

TimeUsage time_usage_of(const TimeSelection& selection, size_t top) {
  const TimeProfile& profile = selection.profile;
  const TimeFocus& focus = selection.focus;
  const SampledCalls calls(profile);
  TimeUsage usage;
  static_cast<TimeUnit&>(usage) = static_cast<const TimeUnit&>(profile);
  usage.focus = focus;
  usage.end_us = std::min(profile.end_us, focus.to_us);
  usage.start_us = std::min(std::max(profile.start_us, focus.from_us), usage.end_us);
  usage.idle_threads = selection.idle_threads();
  for (const TimeProfile::Loss& loss : profile.losses)
    if (loss.time_us >= focus.from_us && loss.time_us < focus.to_us) usage.lost += loss.count;

  Tallies tallies(calls);
  for (const auto& [key, count] : selection.counts()) {
    const auto& [stack, activity] = key;
    tallies.add(calls.of(stack, activity), count);
    usage.activities[static_cast<size_t>(activity)] += count;
    if (calls.is_unreadable(stack, activity)) usage.unreadable += count;
  }
  static_cast<TimeLists&>(usage) = tallies.lists(focus.function, top);
  if (!focus.function.empty() && usage.functions.empty())
    throw Error("no sample has a function named '" + focus.function +
                "'; --by cpu --top 0 lists them all");
  usage.threads = threads_in(selection);
  usage.rise = rise_in(selection, calls);
  usage.function_count = usage.functions.size();
  usage.line_count = usage.lines.size();
  usage.thread_count = usage.threads.size();
  keep(usage.functions, top);
  keep(usage.lines, top);
  keep(usage.threads, top);
  return usage;
}

}  // namespace pagescope
