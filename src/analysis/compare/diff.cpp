#include "analysis/compare/diff.h"

#include <array>
#include <map>
#include <set>

#include "analysis/compare/stable_names.h"
#include "analysis/pages/ledger.h"

namespace pagescope {
namespace {

using Side = uint64_t Change::*;

// Adds up the rows of both snapshots by name.
class Matcher {
 public:
  // Rows are matched by `key`. A row is named by its spelling, or by its key if it has several.
  void add(Side side, const std::string& key, const std::string& spelling, const Usage& usage) {
    const auto [entry, is_new] = rows_.try_emplace(key);
    UsageChange& row = entry->second;
    row.name = is_new || row.name == spelling ? spelling : key;
    row.live.*side += usage.live;
    row.live_bytes.*side += usage.live_bytes;
    row.pinned_bytes.*side += usage.pinned_bytes;
  }

  std::vector<UsageChange> changes(bool estimated = false) const {
    const auto moved = [](const UsageChange& row) {
      return size_of(row.live_bytes) + size_of(row.pinned_bytes);
    };
    std::vector<UsageChange> rows;
    for (const auto& [key, row] : rows_)
      if (moved(row) || size_of(row.live)) rows.emplace_back(row).estimated = estimated;
    std::stable_sort(rows.begin(), rows.end(),
                     [&](const auto& a, const auto& b) { return moved(a) > moved(b); });
    return rows;
  }

 private:
  std::map<std::string, UsageChange> rows_;
};

void add_types(Matcher& types, Matcher& holders, Side side, const Footprint& footprint) {
  for (const TypeUsage& type : footprint.types) {
    types.add(side, stable_name(type.name), type.name, type);
    for (const HolderUsage& holder : type.holders)
      holders.add(side, stable_name(holder.path), holder.path, holder);
  }
}

std::vector<UsageChange> root_changes(const Footprint& before, const Footprint& after) {
  Matcher matcher;
  for (const auto& [side, footprint] :
       {std::pair(&Change::before, &before), {&Change::after, &after}})
    for (const RootUsage& root : footprint->roots)
      matcher.add(side, stable_name(root.root), root.root,
                  {root.live, root.live_bytes + root.native_bytes, root.pinned_bytes});
  return matcher.changes();
}

Site stable_site(Site site) {
  site.function = stable_name(site.function);
  return site;
}

std::string function_of(Site site) {
  site.line = 0;
  return describe(stable_site(site));
}

using LinesByFunction = std::map<std::string, std::set<uint32_t>>;

// The lines that only `own` has.
LinesByFunction unmatched_lines(const Footprint& own, const Footprint& other) {
  LinesByFunction lines;
  for (const Site& site : own.sites) lines[function_of(site)].insert(site.line);
  for (const Site& site : other.sites) lines[function_of(site)].erase(site.line);
  return lines;
}

// A line has moved if it is the only one of its function that is gone, and only one is new.
std::vector<UsageChange> site_changes(const Footprint& before, const Footprint& after) {
  const LinesByFunction gone = unmatched_lines(before, after);
  const LinesByFunction added = unmatched_lines(after, before);
  Matcher matcher;
  for (LineUsage site : before.sites) {
    const std::set<uint32_t>& from = gone.at(function_of(site));
    const std::set<uint32_t>& to = added.at(function_of(site));
    if (from.size() == 1 && to.size() == 1 && from.count(site.line)) site.line = *to.begin();
    matcher.add(&Change::before, describe(stable_site(site)), describe(site), site);
  }
  for (const LineUsage& site : after.sites)
    matcher.add(&Change::after, describe(stable_site(site)), describe(site), site);
  return matcher.changes(before.sites_rate > 1U || after.sites_rate > 1U);
}

std::vector<UsageChange> owner_changes(const std::vector<OwnerUsage>& before,
                                       const std::vector<OwnerUsage>& after) {
  Matcher matcher;
  for (const auto& [side, owners] : {std::pair(&Change::before, &before), {&Change::after, &after}})
    for (const OwnerUsage& owner : *owners)
      matcher.add(side, stable_name(label_of(owner)), label_of(owner),
                  {owner.blocks.count, owner.blocks.resident, owner.blocks.pinned});
  return matcher.changes(true);
}

// Notes it in `diff` if only one side has it.
bool in_both(Diff& diff, const std::string& what, bool before, bool after) {
  if (before != after)
    diff.not_comparable.push_back(
        {what, before ? "only the first snapshot has it" : "only the second snapshot has it"});
  return before && after;
}

std::vector<AmountChange> part_changes(Diff& diff, const format::Ledger& before,
                                       const format::Ledger& after) {
  const std::array sides{known_parts(before), known_parts(after)};
  std::set<std::string> keys;
  for (const auto& parts : sides)
    for (const format::Amount& part : parts) keys.insert(part.key);
  const auto unmeasured = [](const format::Ledger& ledger) {
    return std::set(ledger.unknown.begin(), ledger.unknown.end());
  };

  std::vector<AmountChange> rows;
  for (const std::string& key : keys) {
    const auto old_part = find_amount(sides[0], key);
    const auto new_part = find_amount(sides[1], key);
    in_both(diff, "ledger." + key, old_part.has_value(), new_part.has_value());
    if (!old_part || !new_part) continue;
    if (key == format::part::kOther && unmeasured(before) != unmeasured(after))
      diff.not_comparable.push_back({"ledger." + key, "it holds what one side could not measure"});
    else if (old_part->value != new_part->value)
      rows.push_back(
          {{old_part->value, new_part->value}, key, old_part->estimated || new_part->estimated});
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Change& a, const Change& b) { return size_of(a) > size_of(b); });
  return rows;
}

}  // namespace

Diff diff_of(const Footprint& before, const Footprint& after) {
  Diff diff;
  const auto add_total = [&](const char* key, std::optional<Bytes> from, std::optional<Bytes> to) {
    in_both(diff, key, from.has_value(), to.has_value());
    if (from && to) diff.totals.push_back({{*from, *to}, key});
  };
  add_total("rss", before.rss, after.rss);
  add_total("live", before.live, after.live);
  add_total("waste", before.waste, after.waste);

  const auto& old_ledger = before.commit.ledger;
  const auto& new_ledger = after.commit.ledger;
  in_both(diff, "ledger", old_ledger.has_value(), new_ledger.has_value());
  if (old_ledger && new_ledger) diff.ledger = part_changes(diff, *old_ledger, *new_ledger);

  Matcher types;
  Matcher holders;
  add_types(types, holders, &Change::before, before);
  add_types(types, holders, &Change::after, after);
  if (in_both(diff, "types", before.live.has_value(), after.live.has_value()))
    diff.types = types.changes();
  if (in_both(diff, "holders", before.has_holders, after.has_holders)) {
    diff.roots = root_changes(before, after);
    diff.holders = holders.changes();
  }
  if (in_both(diff, "sites", before.sites_rate.has_value(), after.sites_rate.has_value()))
    diff.sites = site_changes(before, after);
  if (in_both(diff, "owners", before.owners.has_value(), after.owners.has_value()))
    diff.owners = owner_changes(*before.owners, *after.owners);
  in_both(diff, "time", before.time.has_value(), after.time.has_value());
  if (before.time && after.time && before.time->mode == after.time->mode)
    diff.time = time_diff_of(*before.time, *after.time);
  else if (before.time && after.time)
    diff.not_comparable.push_back({"time", "the two were sampled in different modes"});
  return diff;
}

}  // namespace pagescope
