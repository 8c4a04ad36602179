#include "query/merge.h"

#include <sys/stat.h>

#include <set>

#include "base/error.h"
#include "report/model/report_sum.h"

namespace pagescope {

std::vector<std::string> distinct_files(const std::vector<std::string>& paths) {
  std::set<std::pair<dev_t, ino_t>> seen;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || seen.emplace(status.st_dev, status.st_ino).second)
      files.push_back(path);
  }
  return files;
}

Report merge_reports(const std::vector<std::string>& paths, const ChooseSnapshot& choose,
                     size_t top, const Focus& focus) {
  const auto report_on = [&](const std::string& file, size_t rows, const Focus& only) {
    const Capture capture(file);
    return make_report(capture, choose(capture), rows, only);
  };
  const std::vector<std::string> files = distinct_files(paths);
  if (files.size() == 1) return report_on(files.front(), top, focus);

  ReportSum sum;
  std::vector<std::string> failures;
  for (const std::string& file : files) {
    try {
      sum.add(report_on(file, 0, {}));
    } catch (const Error& error) {
      failures.emplace_back(error.what());
    }
  }
  if (!sum.count()) throw Error(failures.empty() ? "there is no capture" : failures.front());
  Report report =
      sum.count() == 1 ? report_on(sum.first().file, top, focus) : std::move(sum).finish();
  for (const std::string& failure : failures)
    report.warnings.push_back("left out one capture: " + failure);
  if (report.by_process.empty()) return report;
  if (!focus.type.empty() || !focus.holder.empty())
    narrow(report, focus,
           [](const ProcessRow& row) { return Capture(row.file).load(row.snapshot_index); });
  keep_top(report, top);
  return report;
}

}  // namespace pagescope
