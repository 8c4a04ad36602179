#include "query/time_samples.h"

#include "base/error.h"

namespace pagescope {
namespace {

// The capture says why, if sampling was asked for and could not begin.
Error no_samples_in(const Capture& capture) {
  for (const format::Notice& notice : capture.notices().records)
    if (notice.text.rfind(format::kNoTimeSamples, 0) == 0)
      return Error{"in " + capture.path() + " " + notice.text};
  return Error{capture.path() + " has no samples of time; record them with `pagescope run --time`"};
}

void set_time(Report& report, const TimeProfile& profile, size_t top, const TimeFocus& focus) {
  report.warnings.insert(report.warnings.end(), profile.warnings.begin(), profile.warnings.end());
  if (!profile.mode.empty()) report.time = time_usage_of(TimeSelection(profile, focus), top);
}

void require_samples(const TimeProfile& profile, const Capture& capture) {
  if (!profile.mode.empty()) return;
  if (profile.damage) throw Damaged(*profile.damage);
  throw no_samples_in(capture);
}

}  // namespace

TimeProfile load_time_profile(const Capture& capture) {
  TimeProfile profile;
  add_time_samples(profile, capture);
  require_samples(profile, capture);
  return profile;
}

Report make_time_report(const std::vector<std::string>& paths, size_t top, const TimeFocus& focus) {
  const Capture first(paths.front());
  TimeProfile profile;
  add_time_samples(profile, first);
  for (size_t index = 1; index < paths.size(); ++index)
    add_time_samples(profile, Capture(paths[index]));
  require_samples(profile, first);
  Report report;
  static_cast<SnapshotContext&>(report) = first.context(std::nullopt);
  report.snapshot_count = 0;
  report.commit.exact = report.has_only_time = true;
  report.time_processes = paths.size();
  if (paths.size() > 1) report.process.pid = 0;
  set_time(report, profile, top, focus);
  return report;
}

bool has_only_time(const Capture& capture) {
  return !capture.snapshot_count() && !capture.last_early_ledger() && has_time_samples(capture);
}

void add_time(Report& report, const std::vector<std::string>& paths, size_t top) {
  TimeProfile profile;
  for (const std::string& path : paths) {
    try {
      if (const Capture capture(path); has_time_samples(capture))
        add_time_samples(profile, capture);
    } catch (const Error& failure) {
      report.warnings.push_back(std::string("samples of time are left out: ") + failure.what());
    }
  }
  set_time(report, profile, top, {});
}

}  // namespace pagescope
