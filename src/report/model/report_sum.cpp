#include "report/model/report_sum.h"

#include <fmt/core.h>

#include <set>

#include "analysis/compare/commit_sum.h"
#include "analysis/compare/row_sums.h"
#include "analysis/pages/ledger.h"
#include "analysis/verdict/diagnosis.h"
#include "base/error.h"

namespace pagescope {
namespace {

void sum_lists(Report& sum, Report more) {
  RowSums::add(sum.types, std::move(more.types));
  RowSums::add(sum.roots, std::move(more.roots));
  RowSums::add(sum.sizes, std::move(more.sizes));
  sum.sites_rate = std::max(sum.sites_rate, more.sites_rate);
  RowSums::add(sum.lines, std::move(more.lines));
  RowSums::add(sum.packages, std::move(more.packages));
  if (more.retention) {
    if (!sum.retention) sum.retention.emplace();
    RowSums::add(sum.retention->roots, std::move(more.retention->roots));
    RowSums::add(sum.retention->shared, std::move(more.retention->shared));
  }
  RowSums::add(sum.functions, std::move(more.functions));
  sum.allocated.count += more.allocated.count;
  sum.allocated.bytes += more.allocated.bytes;
  RowSums::add(sum.allocated.by_type, std::move(more.allocated.by_type));
  RowSums::add(sum.allocated.by_line, std::move(more.allocated.by_line));
}

void finish_lists(Report& sum) {
  const auto finish = [](auto&... lists) { (RowSums::finish(lists), ...); };
  finish(sum.types, sum.roots, sum.sizes, sum.lines, sum.functions, sum.allocated.by_type,
         sum.allocated.by_line);
  finish(sum.packages);
  if (sum.retention) finish(sum.retention->roots, sum.retention->shared);
  sum.type_count = sum.types.size();
}

ProcessRow row_of(const Report& report) {
  return {report.process,
          report.path,
          report.snapshot_index,
          rss_of(report.commit),
          report.coverage.all.live_bytes,
          report.pages.waste_bytes + report.large.waste_bytes,
          report.verdict.cause,
          report.verdict.bytes,
          report.peak ? std::optional(report.peak->verdict.cause) : std::nullopt};
}

void add_paths(Snapshot& names, const std::vector<Retained>& rows) {
  for (const Retained& row : rows) {
    names.holders.push_back({row.path, row.path});
    add_paths(names, row.children);
  }
}

// So that a short name means the same in every process, it is looked up among those of all.
Snapshot names_in(const Report& sum) {
  Snapshot names;
  uint32_t name_id = 0;
  for (const TypeUsage& type : sum.types) names.types.define(++name_id, type.name);
  for (const RootUsage& root : sum.roots)
    for (const HolderUsage& path : root.paths) names.holders.push_back({path.root, path.path});
  if (sum.retention) add_paths(names, sum.retention->roots);
  return names;
}

}  // namespace

void ReportSum::add(Report report) {
  add_regions(report.regions);
  add_heaps(sum_.heaps, report.heaps);
  if (count())
    add_commit(sum_.commit, report.commit);
  else
    sum_.commit = report.commit;
  sum_.by_process.push_back(row_of(report));
  sum_.snapshot_count += report.snapshot_count;
  sum_.warnings.insert(sum_.warnings.end(), report.warnings.begin(), report.warnings.end());
  add_endings(report);
  verdicts_.add(report.verdict);
  RowSums::add(sum_.finalizable, std::move(report.finalizable));
  sharing_.add(report.process, report.commit);
  add_native(std::move(report.native));
  add_coverage(report);
  RowSums::combine(sum_.pages, report.pages);
  RowSums::combine(sum_.large, report.large);
  RowSums::combine(sum_.free, report.free);
  RowSums::add(sum_.size_classes, std::move(report.size_classes));
  if (report.fix_together) {
    std::sort(report.fix_together->types.begin(), report.fix_together->types.end());
    RowSums::add(together_, {*report.fix_together});
  }
  sum_lists(sum_, std::move(report));
}

Report ReportSum::finish() && {
  finish_lists(sum_);
  RowSums::finish(sum_.size_classes);
  if (sum_.native) pagescope::finish(*sum_.native);
  note_partial(with_native_, "malloc and the mappings are partial: they cover");
  double own_share = 1;
  if (auto& ledger = sum_.commit.ledger; ledger && (ledger->pss = sharing_.total_pss())) {
    sum_.is_pss_estimated = !sharing_.is_of_one_moment();
    own_share =
        static_cast<double>(*ledger->pss) / static_cast<double>(std::max<Bytes>(1, ledger->rss));
  }
  sum_.verdict = std::move(verdicts_).finish(own_share);
  find_line_of_handles(sum_.verdict, sum_.finalizable);
  choose_fix_together();
  rank_processes();
  sum_.humongous = humongous_in(sum_.regions);
  note_partial(with_holders_, "Holders are partial: they cover");
  note_partial(with_sites_, "Sites are partial: they cover");
  note_partial(with_ledger_, "RSS is not broken down: its parts were recorded for only");
  return std::move(sum_);
}

void ReportSum::add_endings(const Report& report) {
  if (!sum_.death) std::tie(sum_.death, sum_.dead_pid) = std::tie(report.death, report.dead_pid);
  if (!sum_.failure) sum_.failure = report.failure;
  sum_.other_processes.insert(sum_.other_processes.end(), report.other_processes.begin(),
                              report.other_processes.end());
}

void ReportSum::add_native(std::optional<NativeUsage> native) {
  if (!native) return;
  if (with_native_++)
    pagescope::add(*sum_.native, *std::move(native));
  else
    sum_.native = std::move(native);
}

// There is a total only if every heap is made of regions.
void ReportSum::add_regions(const std::optional<RegionHeap>& heap) {
  if (!count() || !heap)
    sum_.regions = heap;
  else if (sum_.regions)
    *sum_.regions += *heap;
}

void ReportSum::add_coverage(const Report& report) {
  Coverage& coverage = sum_.coverage;
  RowSums::combine(coverage.all, report.coverage.all);
  if (const auto& unnamed = report.coverage.without_holder) {
    if (!with_holders_++) coverage.without_holder.emplace();
    RowSums::combine(*coverage.without_holder, *unnamed);
  }
  coverage.has_sites |= report.coverage.has_sites;
  with_sites_ += report.coverage.has_sites;
  sum_.commit.compaction.reset();  // a forecast is of one process
  with_ledger_ += report.commit.ledger.has_value();
}

// The advice must be about the type that the verdict names.
void ReportSum::choose_fix_together() {
  RowSums::finish(together_);
  const auto& blamed = sum_.verdict.type;
  for (const FixTogether& group : together_) {
    if (blamed && !std::count(group.types.begin(), group.types.end(), blamed->name)) continue;
    sum_.fix_together = group;
    return;
  }
}

void ReportSum::rank_processes() {
  std::vector<ProcessRow>& rows = sum_.by_process;
  std::stable_sort(rows.begin(), rows.end(), [](const ProcessRow& a, const ProcessRow& b) {
    return std::tie(a.cause_bytes, a.rss, a.live_bytes) >
           std::tie(b.cause_bytes, b.rss, b.live_bytes);
  });
  // The advice is for its runtime, so it has to be one that has the verdict's cause.
  const auto blamed = std::find_if(rows.begin(), rows.end(), [&](const ProcessRow& row) {
    return row.cause == sum_.verdict.cause;
  });
  const format::Process& worst = (blamed == rows.end() ? rows.front() : *blamed).process;
  sum_.process.runtime = worst.runtime;
  sum_.process.version = worst.version;
  for (const ProcessRow& row : rows)
    if (row.process.version != worst.version) sum_.process.version.clear();
}

void ReportSum::note_partial(size_t covered, const char* lead) {
  if (covered && covered < count())
    sum_.partial.push_back(fmt::format("{} {} of {} processes.", lead, covered, count()));
}

void narrow(Report& sum, const Focus& focus,
            const std::function<Snapshot(const ProcessRow&)>& load) {
  const Snapshot names = names_in(sum);
  const Selection wanted = select_focus(names, focus, sum);
  sum.types.clear();
  sum.roots.clear();
  sum.sizes.clear();
  sum.sites_rate.reset();
  sum.lines.clear();
  sum.packages.clear();
  sum.retention.reset();
  sum.functions.clear();
  sum.allocated = {};
  for (const ProcessRow& row : sum.by_process) {
    const Snapshot snapshot = load(row);
    if (wanted.holder && snapshot.holders.empty()) continue;
    Selection selection = wanted;
    if (wanted.type) {
      const std::vector<std::string>& own = snapshot.types.names();
      const auto type =
          std::find(own.begin(), own.end(), names.types.names()[index_of(*wanted.type)]);
      if (type == own.end()) continue;
      selection.type = static_cast<TypeId>(type - own.begin());
    }
    Report part;
    part.selection = sum.selection;
    add_lists(part, snapshot, selection);
    sum_lists(sum, std::move(part));
  }
  finish_lists(sum);
}

}  // namespace pagescope
