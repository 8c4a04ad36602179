#include "analysis/compare/budgets.h"

#include <fmt/core.h>

#include <array>

#include "analysis/compare/diff.h"
#include "analysis/compare/stable_names.h"
#include "analysis/pages/ledger.h"
#include "base/error.h"

namespace pagescope {
namespace {

using Kind = Culprit::Kind;

const char* label(Budgeted measure) {
  constexpr std::array kLabels{"RSS", "live bytes", "waste", "malloc and mappings",
                               "unreferenced bytes"};
  return kLabels.at(static_cast<size_t>(measure));
}

std::optional<Bytes> native_bytes_of(const Footprint& footprint) {
  if (!footprint.commit.ledger) return std::nullopt;
  const std::vector<format::Amount> parts = known_parts(*footprint.commit.ledger);
  const auto used = find_amount(parts, format::part::kMallocUsed);
  if (!used || find_amount(parts, format::part::kMalloc)) return std::nullopt;
  return used->value + find_amount(parts, format::part::kMapped).value_or(format::Amount{}).value;
}

Bytes total(const Footprint& footprint, Budgeted measure) {
  const std::array figures{footprint.rss, footprint.live, footprint.waste,
                           native_bytes_of(footprint), footprint.unreferenced};
  const std::optional<Bytes> bytes = figures.at(static_cast<size_t>(measure));
  if (!bytes)
    throw Error(fmt::format("{} did not record {}; name another snapshot, or drop that budget",
                            describe(footprint), label(measure)));
  return *bytes;
}

Bytes share(const Usage& usage, Budgeted measure) {
  return measure == Budgeted::rss    ? weight_of(usage)
         : measure == Budgeted::live ? usage.live_bytes
                                     : usage.pinned_bytes;
}

// Humongous waste need not be resident, so no type is blamed for it under RSS.
Budgeted blamed_measure(const Footprint& footprint, Budgeted measure) {
  return footprint.has_regions && measure == Budgeted::rss ? Budgeted::live : measure;
}

Bytes gain(const Change& change) { return change.after > change.before ? size_of(change) : 0; }

Bytes gain(const UsageChange& row, Budgeted measure) {
  return gain({share({0, row.live_bytes.before, row.pinned_bytes.before}, measure),
               share({0, row.live_bytes.after, row.pinned_bytes.after}, measure)});
}

// Keeps the largest of each kind.
void blame(Outcome& outcome, const Culprit& candidate) {
  if (candidate.bytes == 0) return;
  for (Culprit& culprit : outcome.culprits) {
    if (culprit.kind != candidate.kind) continue;
    if (candidate.bytes > culprit.bytes) culprit = candidate;
    return;
  }
  outcome.culprits.push_back(candidate);
}

// Every runtime has small ones, which would only distract.
void blame_owner(Outcome& outcome, const std::string& name, Bytes bytes) {
  if (bytes >= outcome.used / 10) blame(outcome, {Kind::owner, name, bytes, true});
}

void blame_holders(Outcome& outcome, const TypeUsage& type, Budgeted measure) {
  for (const HolderUsage& holder : type.holders)
    blame(outcome, {Kind::holder, holder.path, share(holder, measure)});
}

}  // namespace

Outcome check_total(const Footprint& footprint, Budgeted measure, Bytes limit) {
  Outcome outcome{label(measure), total(footprint, measure), limit, {}, {}, {}};
  if (measure == Budgeted::rss && footprint.commit.ledger)
    for (const format::Amount& part : known_parts(*footprint.commit.ledger))
      blame(outcome, {Kind::part, part.key, part.value, part.estimated});
  outcome.heaps = footprint.commit.heaps;
  outcome.process = footprint.process;
  const bool has_owners = footprint.owners && !footprint.owners->empty();
  if (has_owners && (measure == Budgeted::rss || measure == Budgeted::native)) {
    const OwnerUsage& top = footprint.owners->front();
    blame_owner(outcome, label_of(top), top.blocks.resident);
  }
  if (measure == Budgeted::native || measure == Budgeted::unreferenced) return outcome;
  measure = blamed_measure(footprint, measure);
  const auto top = std::max_element(
      footprint.types.begin(), footprint.types.end(),
      [&](const Usage& a, const Usage& b) { return share(a, measure) < share(b, measure); });
  if (top == footprint.types.end()) return outcome;
  blame(outcome, {Kind::type, top->name, share(*top, measure)});
  blame_holders(outcome, *top, measure);
  return outcome;
}

Outcome check_type(const Footprint& footprint, Budgeted measure, const std::string& name,
                   Bytes limit) {
  total(footprint, measure);  // without pages, a type's absence proves nothing
  const char* figure = measure == Budgeted::live ? "live bytes of " : "bytes pinned by ";
  Outcome outcome{figure + name, 0, limit, {}, {}, {}};
  // A generated name may have been copied from another run, or from a diff.
  std::vector<const TypeUsage*> matches;
  const std::string stable = stable_name(name);
  for (const TypeUsage& type : footprint.types)
    if (stable_name(type.name) == stable) matches.push_back(&type);
  try {
    if (matches.empty()) {
      const TypeId id = find_type({footprint.type_table, {}, {}, {}, {}}, name);
      outcome.subject = figure + footprint.type_table.names()[index_of(id)];
      for (const TypeUsage& type : footprint.types)
        if (type.id == id) matches.push_back(&type);
    }
  } catch (const NoSuchName& missing) {
    outcome.note = missing.what();
  }
  for (const TypeUsage* type : matches) {
    outcome.used += share(*type, measure);
    blame_holders(outcome, *type, measure);
  }
  return outcome;
}

Outcome check_growth(const Footprint& baseline, const Footprint& footprint, Budgeted measure,
                     const Allowance& limit) {
  const Change change{total(baseline, measure), total(footprint, measure)};
  const double relative = static_cast<double>(change.before) * limit.percent / 100;
  const Bytes allowed = limit.bytes + static_cast<Bytes>(std::min(relative, 0x1p62));
  Outcome outcome{
      std::string("growth of ") + label(measure), gain(change), allowed, change.before, {}, {}};
  if (!is_broken(outcome)) return outcome;

  const Diff diff = diff_of(baseline, footprint);
  if (measure == Budgeted::rss && diff.ledger)
    for (const AmountChange& part : *diff.ledger)
      blame(outcome, {Kind::part, part.key, gain(part), part.estimated});
  if (measure == Budgeted::rss && diff.owners)
    for (const UsageChange& row : *diff.owners)
      blame_owner(outcome, row.name, gain(row.live_bytes));
  outcome.heaps = footprint.commit.heaps;
  outcome.process = footprint.process;
  measure = blamed_measure(footprint, measure);
  if (diff.types)
    for (const UsageChange& row : *diff.types)
      blame(outcome, {Kind::type, row.name, gain(row, measure)});
  if (diff.holders)
    for (const UsageChange& row : *diff.holders)
      blame(outcome, {Kind::holder, row.name, gain(row, measure)});
  return outcome;
}

}  // namespace pagescope
