// What some live objects occupy, and what they are to blame for.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/snapshot.h"

namespace pagescope {

struct Usage {
  uint64_t live = 0;
  Bytes live_bytes = 0;
  Bytes pinned_bytes = 0;
  // These two are not known for a site.
  Bytes reclaimable_bytes = 0;
  uint64_t pages = 0;           // with a live one
  Bytes nonresident_bytes = 0;  // of live_bytes: never touched, or in swap
  Bytes native_bytes = 0;       // that a holder's objects keep in malloc and in mappings
};

// The part of a holder's or a site's objects that has one type.
struct TypeShare : Usage {
  std::string name;
};

struct HolderUsage : Usage {
  std::string root;
  std::string path;
  bool named = true;  // false for kUnnamedHolder
};

// The innermost frame in the application; else in one of its packages; else the innermost of all.
struct Site {
  std::string file;
  uint32_t line = 0;
  std::string function;
  bool is_user_code = false;
  std::string package{};  // empty for the application's own code
};

inline Site site_at(const format::Frame& frame) {
  return {frame.file, frame.line, frame.function, frame.is_user_code, frame.package};
}

struct SiteUsage : Usage, Site {
  uint64_t rate = 1;  // above 1, the figures are estimates
};

// As in "app.jl:8 in load". The file loses its folder.
std::string describe(const Site& site);

inline Bytes resident_bytes_of(const Usage& usage) {
  return usage.live_bytes - std::min(usage.live_bytes, usage.nonresident_bytes);
}
inline bool is_largely_absent(const Usage& usage) {
  return usage.nonresident_bytes >= std::max(Bytes{16} << 20, usage.live_bytes / 4);
}
inline Bytes weight_of(const Usage& usage) {
  return resident_bytes_of(usage) + usage.pinned_bytes + usage.native_bytes;
}

template <class Key, class Row>
std::vector<Row> values_of(std::map<Key, Row> by_key) {
  std::vector<Row> rows;
  rows.reserve(by_key.size());
  for (auto& [key, row] : by_key) rows.push_back(std::move(row));
  return rows;
}

template <class Row>
void sort_heaviest_first(std::vector<Row>& rows) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row& a, const Row& b) { return weight_of(a) > weight_of(b); });
}

}  // namespace pagescope
