#include "malloc/mapping_list.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "format/ledger.h"

namespace pagescope::gc {
namespace {

namespace kind = format::mapping_kind;

constexpr size_t kMostRows = 500;

std::string_view kind_for(const Mapping& mapping, std::string_view use) {
  if (use == format::part::kFiles) return kind::kLibrary;
  if (use != format::part::kMapped) return use;
  return mapping.kind == Mapping::Kind::file ? kind::kFile : kind::kShared;
}

class Rows {
 public:
  void add(const Mapping& mapping, std::string_view use, uint64_t rss, uint32_t owner = 0,
           uint32_t stack = 0) {
    if (!rss) return;
    std::string_view name = *mapping.name;
    if (mapping.kind == Mapping::Kind::library) name.remove_prefix(name.rfind('/') + 1);
    if (name == "/dev/zero") name = {};  // what the kernel calls anonymous memory that is shared
    Sum& sum = sums_[{name, kind_for(mapping, use), owner, stack}];
    ++sum.count;
    sum.rss += rss;
    sum.pss += static_cast<double>(rss) / static_cast<double>(mapping.resident) *
               static_cast<double>(mapping.proportional);
  }

  std::vector<format::Mappings> largest() const {
    std::vector<const decltype(sums_)::value_type*> order;
    order.reserve(sums_.size());
    for (const auto& entry : sums_) order.push_back(&entry);
    std::stable_sort(order.begin(), order.end(),
                     [](const auto* a, const auto* b) { return a->second.rss > b->second.rss; });
    std::vector<format::Mappings> rows;
    std::map<std::string_view, size_t> others;  // the row for the rest of each kind
    for (const auto* entry : order) {
      const auto& [name, its_kind, owner, stack] = entry->first;
      if (rows.size() < kMostRows)
        rows.push_back({std::string(name), std::string(its_kind), 0, 0, 0, owner, stack});
      else if (others.emplace(its_kind, rows.size()).second)
        rows.push_back({"(others)", std::string(its_kind)});
      format::Mappings& row = others.empty() ? rows.back() : rows[others[its_kind]];
      row.count += entry->second.count;
      row.rss += entry->second.rss;
      row.pss += static_cast<uint64_t>(entry->second.pss);
    }
    return rows;
  }

 private:
  struct Sum {
    uint64_t count = 0, rss = 0;
    double pss = 0;
  };
  std::map<std::tuple<std::string_view, std::string_view, uint32_t, uint32_t>, Sum> sums_;
};

}  // namespace

std::vector<format::Mappings> list_mappings(Residency& residency, MappedPieces& pieces) {
  Rows rows;
  for (const Mapping& mapping : residency.mappings()) {
    uint64_t rest = mapping.resident;
    for (const auto& [use, bytes] : mapping.claims) {
      if (use == format::part::kMapped) continue;
      rows.add(mapping, use, bytes);
      rest -= bytes;
    }
    const bool is_named =
        mapping.kind == Mapping::Kind::file || mapping.kind == Mapping::Kind::shared;
    const char* use = is_named ? format::part::kMapped : kind::kAnonymous;
    pieces.for_each_in(mapping.range, [&](const MappedPieces::Piece& piece) {
      if (!piece.owner && !piece.stack) return;
      const uint64_t bytes = std::min(rest, residency.resident_of(mapping, piece.range));
      rows.add(mapping, use, bytes, piece.owner, piece.stack);
      rest -= bytes;
    });
    rows.add(mapping, use, rest);
  }
  return rows.largest();
}

}  // namespace pagescope::gc
