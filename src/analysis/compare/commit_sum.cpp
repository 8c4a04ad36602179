#include "analysis/compare/commit_sum.h"

#include <algorithm>
#include <set>

#include "analysis/compare/row_sums.h"
#include "analysis/pages/ledger.h"

namespace pagescope {
namespace {

using format::Amount;
using format::Ledger;

std::optional<uint64_t> sum_of_both(std::optional<uint64_t> a, std::optional<uint64_t> b) {
  return a && b ? std::optional(*a + *b) : std::nullopt;
}

void add_parts(Ledger& sum, const Ledger& more) {
  std::set<std::string> unknown(sum.unknown.begin(), sum.unknown.end());
  unknown.insert(more.unknown.begin(), more.unknown.end());
  sum.unknown.assign(unknown.begin(), unknown.end());
  RowSums::add(sum.parts, more.parts);
  // A part that one process could not measure has no total, yet the parts must add up to RSS.
  for (Amount& part : sum.parts)
    if (unknown.count(part.key)) part.key = format::part::kOther;
  RowSums::finish(sum.parts);
}

void add_ledger(Ledger& sum, const Ledger& more) {
  sum.rss += more.rss;
  sum.swapped += more.swapped;
  sum.pss.reset();  // see Sharing
  sum.family.clear();
  add_parts(sum, more);
  std::vector<Amount> facts;
  for (const Amount& fact : sum.facts) {
    const auto other = find_amount(more.facts, fact.key);
    if (!other || fact.key.rfind("container_", 0) == 0) continue;  // they may share a container
    if (fact.key != format::fact::kRegionSize)
      facts.push_back({fact.key, fact.value + other->value, fact.estimated || other->estimated});
    else if (fact.value == other->value)
      facts.push_back(fact);
  }
  sum.facts = std::move(facts);
  sum.rss_after = sum_of_both(sum.rss_after, more.rss_after);
  RowSums::add(sum.finalized, more.finalized);
  RowSums::finish(sum.finalized);
}

}  // namespace

std::vector<format::HeapTraits> shared_heaps(const format::Commit& a, const format::Commit& b) {
  std::vector<format::HeapTraits> shared;
  for (const format::HeapTraits& heap : a.heaps)
    if (std::any_of(b.heaps.begin(), b.heaps.end(),
                    [&](const auto& other) { return other.name == heap.name; }))
      shared.push_back(heap);
  return shared;
}

void add_commit(format::Commit& sum, const format::Commit& more) {
  sum.heaps = shared_heaps(sum, more);
  if (sum.trigger != more.trigger) sum.trigger.clear();
  sum.exact &= more.exact;
  if (sum.ledger && more.ledger) {
    sum.rss = sum_of_both(sum.rss, more.rss);
    add_ledger(*sum.ledger, *more.ledger);
  } else {
    sum.rss = sum_of_both(rss_of(sum), rss_of(more));
    sum.ledger.reset();
  }
}

}  // namespace pagescope
