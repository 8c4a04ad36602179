#include "analysis/commit_sum.h"

#include <set>

#include "analysis/ledger.h"
#include "analysis/row_sums.h"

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
  add_parts(sum, more);
  std::vector<Amount> facts;
  for (const Amount& fact : sum.facts) {
    const auto other = find_amount(more.facts, fact.key);
    if (!other) continue;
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

void add_commit(format::Commit& sum, const format::Commit& more) {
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
