#include "report/text/time_text.h"

#include <fmt/format.h>

#include "report/text/paragraph.h"
#include "report/text/shorten.h"
#include "text/units.h"

namespace pagescope {
namespace {

const Column kFunction{"function", Column::Layout::name, Ink::cyan};
const Column kWhere{"in", Column::Layout::name, Ink::faint, /*dispensable=*/true};

std::string title_of(const std::string& mode) {
  if (mode == "faults") return "Page faults";
  return mode == "wall" ? "Wall-clock time" : "CPU time";
}

// `amount` is in microseconds, or in faults.
std::string format_amount(const std::string& mode, uint64_t amount) {
  return TimeUnit{mode}.counts_faults() ? format_count(amount) : format_time(amount);
}

std::string place_of(const FunctionName& function) {
  return function.file.empty() ? function.library
                               : function.file.substr(function.file.rfind('/') + 1);
}

// Exact enough to be given to --from and --to.
std::string format_moment(uint64_t time_us) {
  return fmt::format("{:.2f} s", static_cast<double>(time_us) / 1e6);
}

std::string headline(const TimeUsage& time) {
  const std::string threads = time.focus.thread.empty() ? format_count(time.thread_count, "thread")
                                                        : "thread " + brief(time.focus.thread);
  const bool has_range = time.focus.from_us || time.focus.to_us != UINT64_MAX;
  return fmt::format(
      "{}: about {} in {}{}, from {} (one every {}).", title_of(time.mode),
      format_amount(time.mode, time.samples * time.interval), threads,
      has_range ? " between " + format_moment(time.start_us) + " and " + format_moment(time.end_us)
                : "",
      format_count(time.samples, "sample"),
      time.counts_faults() ? format_count(time.interval, "fault")
                           : fmt::format("{:g} ms", static_cast<double>(time.interval) / 1e3));
}

std::string describe_activities(const TimeUsage& time) {
  std::vector<std::string> parts;
  for (const auto& [activity, words] : {std::pair(Activity::collector, "collecting garbage"),
                                        {Activity::compiler, "compiling"},
                                        {Activity::global_lock, "waiting for the global lock"},
                                        {Activity::waiting, "sleeping or waiting"},
                                        {Activity::profiler, "pagescope's own snapshots"}})
    if (time.samples_of(activity) || (activity == Activity::collector && time.has_collector))
      parts.push_back(format_share(time.samples_of(activity), time.samples) + ' ' + words);
  return parts.empty() ? "" : fmt::format("  Of that: {}.", fmt::join(parts, ", "));
}

// The application's own line, unless few samples have one.
std::string describe_leader(const TimeLists& lists) {
  if (lists.functions.empty()) return {};
  const FunctionTime& function = lists.functions.front();
  if (!lists.lines.empty() && lists.lines.front().self * 2 >= function.self)
    return fmt::format("{} ({})", brief(describe(lists.lines.front())),
                       format_share(lists.lines.front().self, lists.samples));
  return fmt::format("{} ({})", brief(function.name), format_share(function.self, lists.samples));
}

std::string describe_rise(const TimeUsage& time) {
  if (!time.rise) return {};
  const RssRise& rise = *time.rise;
  const std::string leader = describe_leader(rise);
  return fmt::format("  RSS rose most between {} and {}, by {}.{}",
                     format_moment(rise.from.time_us), format_moment(rise.to.time_us),
                     format_bytes(rise.to.bytes - rise.from.bytes),
                     leader.empty() ? "" : " The busiest place then was " + leader + '.');
}

std::string describe_gaps(const TimeUsage& time) {
  std::string text;
  if (time.unreadable)
    text +=
        fmt::format(" The stack could not be read in {}.", format_count(time.unreadable, "sample"));
  if (time.lost)
    text += fmt::format(" About {} {} lost, as when a thread ends before it is sampled.",
                        format_count(time.lost, "more sample"), time.lost == 1 ? "was" : "were");
  if (time.idle_threads)
    text += fmt::format(" The waiting of {} that never ran your code is left out.",
                        format_count(time.idle_threads, "thread"));
  return text.empty() ? text : ' ' + text;
}

Row shares_of(const TimeShare& share, uint64_t all) {
  return {format_share(share.self, all), format_share(share.total, all), format_count(share.self)};
}

std::vector<Column> share_columns(std::initializer_list<Column> more) {
  std::vector<Column> columns{
      {"self"}, {"total"}, {"self samples", Column::Layout::right, Ink::faint, true}};
  columns.insert(columns.end(), more);
  return columns;
}

std::string functions_table(const std::string& title, const TimeLists& lists,
                            const TextStyle& style) {
  std::vector<Row> rows;
  for (const FunctionTime& function : lists.functions) {
    Row& row = rows.emplace_back(shares_of(function, lists.samples));
    row.insert(row.end(), {function.name, place_of(function)});
  }
  return titled(title, share_columns({kFunction, kWhere}), std::move(rows), style);
}

std::string lines_table(const std::string& title, const TimeLists& lists, const TextStyle& style) {
  std::vector<Row> rows;
  for (const LineTime& line : lists.lines)
    rows.emplace_back(shares_of(line, lists.samples)).push_back(describe(line));
  return titled(title, share_columns({{"line", Column::Layout::name, Ink::cyan}}), std::move(rows),
                style);
}

std::string threads_table(const TimeUsage& time, const TextStyle& style) {
  if (time.thread_count < 2) return {};
  std::vector<Row> rows;
  rows.reserve(time.threads.size());
  for (const ThreadTime& thread : time.threads)
    rows.push_back({format_share(thread.samples, time.samples), format_count(thread.samples),
                    std::to_string(thread.id), thread.name});
  return titled("By thread",
                {{"share"}, {"samples"}, {"id"}, {"name", Column::Layout::name, Ink::cyan}},
                std::move(rows), style) +
         cut_note(time.threads.size(), time.thread_count, style);
}

std::vector<std::string> function_tables(const FunctionTime& function, uint64_t all,
                                         const TextStyle& style) {
  const auto neighbours = [&](const char* title, const auto& list) {
    std::vector<Row> rows;
    rows.reserve(list.size());
    for (const FunctionTime::Neighbour& other : list)
      rows.push_back({format_share(other.samples, all), format_count(other.samples), other.name,
                      place_of(other)});
    return titled(title, {{"total"}, {"samples"}, kFunction, kWhere}, std::move(rows), style);
  };
  std::vector<Row> lines;
  for (const FunctionTime::Line& line : function.lines)
    lines.emplace_back(shares_of(line, all)).push_back(std::to_string(line.line));
  const std::string place = place_of(function);
  return {
      paragraph(fmt::format("{}{}: {} by itself, {} with what it calls", function.name,
                            place.empty() ? "" : " in " + place, format_share(function.self, all),
                            format_share(function.total, all)),
                Ink::bold, style),
      titled("Its lines", share_columns({{"line"}}), std::move(lines), style),
      neighbours("Called by", function.callers), neighbours("Calls", function.callees)};
}

std::vector<std::string> overview_tables(const TimeUsage& time, const TextStyle& style) {
  return {functions_table("By function", time, style) +
              cut_note(time.functions.size(), time.function_count, style),
          lines_table("By your own line, with the library code that it calls", time, style) +
              cut_note(time.lines.size(), time.line_count, style),
          time.rise ? functions_table("While RSS rose most", *time.rise, style) : "",
          threads_table(time, style),
          paragraph("Self is time in the row itself, and total includes what it calls. --function "
                    "NAME shows callers and callees; --thread, --from and --to narrow the samples.",
                    Ink::faint, style)};
}

}  // namespace

std::string time_summary(const TimeUsage& time, const TextStyle& style) {
  const std::string leader = time.focus.function.empty() ? describe_leader(time) : "";
  return paragraph(headline(time), Ink::bold, style) +
         paragraph(describe_activities(time), Ink::plain, style) +
         paragraph(leader.empty() ? "" : "  The largest share is at " + leader + '.', Ink::plain,
                   style) +
         paragraph(describe_rise(time), Ink::plain, style) +
         paragraph(describe_gaps(time), Ink::faint, style);
}

std::string time_tables(const TimeUsage& time, const TextStyle& style) {
  std::string text = time_summary(time, style);
  const auto add = [&](const std::vector<std::string>& tables) {
    for (const std::string& table : tables) text += table.empty() ? "" : '\n' + table;
  };
  if (time.focus.function.empty() && time.samples) add(overview_tables(time, style));
  if (!time.focus.function.empty())
    for (const FunctionTime& function : time.functions)
      add(function_tables(function, time.samples, style));
  return text;
}

std::string time_diff_text(const TimeDiff& diff, size_t top, const TextStyle& style) {
  const auto amount = [&](uint64_t value) { return format_amount(diff.mode, value); };
  const auto difference = [&](const TimeChange& change) {
    const auto [low, high] = std::minmax(change.before, change.after);
    return (low == high ? "" : high == change.after ? "+" : "-") + amount(high - low);
  };
  std::vector<Row> rows;
  for (const FunctionChange& function : diff.functions)
    if (!top || rows.size() < top)
      rows.push_back({amount(function.self.before), amount(function.self.after),
                      difference(function.self), difference(function.total), function.name,
                      place_of(function)});
  const size_t shown = rows.size();
  return paragraph(fmt::format("{}, estimated from samples: {} before, {} after ({})",
                               title_of(diff.mode), amount(diff.all.before), amount(diff.all.after),
                               difference(diff.all)),
                   Ink::bold, style) +
         (diff.has_collector
              ? paragraph(fmt::format("  Collecting garbage: {} before, {} after.",
                                      amount(diff.collector.before), amount(diff.collector.after)),
                          Ink::plain, style)
              : "") +
         (rows.empty() ? ""
                       : render_table({{"self before"},
                                       {"self after"},
                                       {"change"},
                                       {"change of total"},
                                       kFunction,
                                       kWhere},
                                      std::move(rows), style)) +
         cut_note(shown, diff.functions.size(), style);
}

}  // namespace pagescope
