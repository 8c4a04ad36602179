// One report for many processes.
#pragma once

#include <functional>
#include <vector>

#include "analysis/native/sharing.h"
#include "report/model/report.h"

namespace pagescope {

// Takes one uncut report at a time.
class ReportSum {
 public:
  size_t count() const { return sum_.by_process.size(); }
  const ProcessRow& first() const { return sum_.by_process.front(); }

  void add(Report report);
  Report finish() &&;

 private:
  void add_endings(const Report& report);
  void add_native(std::optional<NativeUsage> native);
  void add_regions(const std::optional<RegionHeap>& heap);
  void add_coverage(const Report& report);
  void choose_fix_together();
  void rank_processes();
  void note_partial(size_t covered, const char* lead);

  Report sum_;
  VerdictSum verdicts_;
  Sharing sharing_;
  size_t with_native_ = 0;
  std::vector<FixTogether> together_;
  size_t with_holders_ = 0;
  size_t with_sites_ = 0;
  size_t with_ledger_ = 0;
};

// Makes the lists of a finished sum again, of only what `focus` names.
void narrow(Report& sum, const Focus& focus,
            const std::function<Snapshot(const ProcessRow&)>& load);

}  // namespace pagescope
