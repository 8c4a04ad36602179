#include "analysis/time/time_diff.h"

#include <map>
#include <tuple>

namespace pagescope {

TimeDiff time_diff_of(const TimeUsage& before, const TimeUsage& after) {
  TimeDiff diff{after.mode, {}, {}, before.has_collector || after.has_collector, {}};
  std::map<std::tuple<std::string, std::string, std::string>, FunctionChange> changes;
  for (const auto& [usage, side] :
       {std::pair(&before, &TimeChange::before), std::pair(&after, &TimeChange::after)}) {
    diff.all.*side = usage->samples * usage->interval;
    diff.collector.*side = usage->samples_of(Activity::collector) * usage->interval;
    for (const FunctionTime& function : usage->functions) {
      const std::string file = function.file.substr(function.file.rfind('/') + 1);
      FunctionChange& change = changes[{function.name, file, function.library}];
      static_cast<FunctionName&>(change) = {function.name, file, function.library};
      change.self.*side += function.self * usage->interval;
      change.total.*side += function.total * usage->interval;
    }
  }
  const auto size_of = [](const FunctionChange& change) {
    const auto distance = [](const TimeChange& time) {
      return std::max(time.before, time.after) - std::min(time.before, time.after);
    };
    return std::pair(distance(change.self), distance(change.total));
  };
  for (auto& [key, change] : changes)
    if (size_of(change) > std::pair<uint64_t, uint64_t>())
      diff.functions.push_back(std::move(change));
  std::stable_sort(diff.functions.begin(), diff.functions.end(),
                   [&](const auto& a, const auto& b) { return size_of(a) > size_of(b); });
  return diff;
}

}  // namespace pagescope
