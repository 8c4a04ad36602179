// Adds up the rows of several processes by name.
#pragma once

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>
#include <vector>

#include "analysis/blame/fix_together.h"
#include "analysis/blame/functions.h"
#include "analysis/blame/holders.h"
#include "analysis/blame/packages.h"
#include "analysis/blame/sites.h"
#include "analysis/blame/types.h"
#include "analysis/holders/retained.h"
#include "analysis/native/owners.h"
#include "analysis/pages/occupancy.h"
#include "analysis/pages/sizes.h"
#include "format/records.h"

namespace pagescope {

// Call `add` for each process, then `finish` once.
class RowSums {
 public:
  // Equal names are combined only when the list is full, which keeps the time linear even if
  // every process has names of its own.
  template <class Row>
  static void add(std::vector<Row>& sum, std::vector<Row> more) {
    if (sum.size() + more.size() > sum.capacity()) {
      fold(sum);
      sum.reserve(2 * sum.size() + more.size());
    }
    std::move(more.begin(), more.end(), std::back_inserter(sum));
  }

  // Leaves each name once, in the order that one process's list has.
  template <class Row>
  static void finish(std::vector<Row>& rows) {
    fold(rows);
    for (Row& row : rows) finish_inside(row);
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Row& a, const Row& b) { return rank_of(a) > rank_of(b); });
  }

  static void combine(Usage& sum, const Usage& more);
  static void combine(PageTotals& sum, const PageTotals& more);

 private:
  template <class Row>
  static void fold(std::vector<Row>& rows) {
    // Stable, so that the sum so far takes in the newer rows. The other way round, its inner lists
    // would never be folded.
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Row& a, const Row& b) { return key_of(a) < key_of(b); });
    size_t kept = 0;
    for (size_t index = 0; index < rows.size(); ++index) {
      if (kept && key_of(rows[kept - 1]) == key_of(rows[index]))
        combine(rows[kept - 1], std::move(rows[index]));
      else if (kept++ != index)
        rows[kept - 1] = std::move(rows[index]);
    }
    rows.resize(kept);
  }

  static auto key_of(const TypeUsage& row) { return std::tie(row.name); }
  static auto key_of(const TypeShare& row) { return std::tie(row.name); }
  static auto key_of(const HolderUsage& row) { return std::tie(row.root, row.path); }
  static auto key_of(const Site& row) { return std::tie(row.file, row.line, row.function); }
  static auto key_of(const Allocated& row) {
    return std::tuple_cat(std::tie(row.type), key_of(row.site));
  }
  static auto key_of(const FunctionBytes& row) { return std::tie(row.function, row.file); }
  static auto key_of(const PackageUsage& row) { return std::tie(row.name); }
  static auto key_of(const Retained& row) { return std::tie(row.path); }
  static auto key_of(const SharedMemory& row) { return std::tie(row.roots, row.has_more_roots); }
  static auto key_of(const SizeUsage& row) { return std::tie(row.kind, row.size); }
  static auto key_of(const SizeClass& row) { return std::tie(row.slot_size); }
  static auto key_of(const FixTogether& row) { return std::tie(row.types); }
  static auto key_of(const format::Amount& row) { return std::tie(row.key); }
  static auto key_of(const format::BlockSize& row) { return std::tie(row.size); }
  static auto key_of(const NativeHolder& row) { return std::tie(row.root, row.path); }
  static auto key_of(const NativeLine& row) {
    return std::tie(row.file, row.line, row.function, row.library);
  }
  static auto key_of(const OwnerUsage& row) {
    return std::tie(row.name, row.kind, row.mapping_kind, row.path);
  }

  static void combine(TypeUsage& sum, TypeUsage more);
  static void combine(RootUsage& sum, RootUsage more);
  static void combine(SiteUsage& sum, const SiteUsage& more);
  static void combine(LineUsage& sum, LineUsage more);
  static void combine(Allocated& sum, const Allocated& more);
  static void combine(FunctionBytes& sum, const FunctionBytes& more);
  static void combine(FunctionUsage& sum, FunctionUsage more);
  static void combine(PackageUsage& sum, const PackageUsage& more);
  static void combine(Retained& sum, Retained more);
  static void combine(SharedMemory& sum, const SharedMemory& more);
  static void combine(SizeClass& sum, const SizeClass& more);
  static void combine(FixTogether& sum, const FixTogether& more);
  static void combine(format::Amount& sum, const format::Amount& more);
  static void combine(format::BlockSize& sum, const format::BlockSize& more);
  static void combine(NativeHolder& sum, const NativeHolder& more);
  static void combine(NativeLine& sum, const NativeLine& more);
  static void combine(OwnerUsage& sum, OwnerUsage more);

  template <class Row>
  static void finish_inside(Row& /*flat*/) {}
  static void finish_inside(TypeUsage& row);
  static void finish_inside(RootUsage& row);
  static void finish_inside(Retained& row) { finish(row.children); }
  static void finish_inside(LineUsage& row);
  static void finish_inside(FunctionUsage& row);
  static void finish_inside(OwnerUsage& row);

  // Rows of equal rank stay in the order of their keys.
  using Rank = std::pair<uint64_t, uint64_t>;
  static Rank rank_of(const Usage& row) { return {weight_of(row), 0}; }
  static Rank rank_of(const TypeUsage& row) { return {weight_of(row), row.garbage_bytes}; }
  static Rank rank_of(const PackageUsage& row) { return {weight_of(row), 0}; }
  static Rank rank_of(const Retained& row) { return {weight_of(row), 0}; }
  static Rank rank_of(const SharedMemory& row) { return {row.bytes, 0}; }
  static Rank rank_of(const Allocated& row) { return {row.bytes, 0}; }
  static Rank rank_of(const FunctionBytes& row) { return {row.allocated_bytes, 0}; }
  static Rank rank_of(const FunctionUsage& row) { return {row.is_user_code, row.allocated_bytes}; }
  static Rank rank_of(const FixTogether& row) { return {row.reclaimable_bytes, 0}; }
  static Rank rank_of(const format::Amount& row) { return {row.value, 0}; }
  static Rank rank_of(const NativeHolder& row) { return {row.bytes, 0}; }
  static Rank rank_of(const NativeLine& row) { return {row.bytes, 0}; }
  static Rank rank_of(const OwnerUsage& row) { return {row.blocks.resident, 0}; }
  static Rank rank_of(const format::BlockSize& /*row*/) { return {}; }
  static Rank rank_of(const SizeUsage& /*row*/) { return {}; }
  static Rank rank_of(const SizeClass& /*row*/) { return {}; }
};

}  // namespace pagescope
