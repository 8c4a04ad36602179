// The Firefox Profiler stores a table as a list for each column, and refers to rows by index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "text/json_writer.h"

namespace pagescope::firefox {

using Index = uint64_t;

// Indices into the profile's categories.
enum class Category : uint8_t {
  other,
  path,
  type,
  collection,
  snapshot,
  running,
  compiler,
  waiting
};

inline double milliseconds(uint64_t microseconds) {
  return static_cast<double>(microseconds) / 1000;
}

// Rows without repeats.
template <class Row>
class Interned {
 public:
  Index add(const Row& row) {
    const auto [entry, is_new] = indices_.try_emplace(row, rows_.size());
    if (is_new) rows_.push_back(row);
    return entry->second;
  }
  const std::vector<Row>& rows() const { return rows_; }

 private:
  std::map<Row, Index> indices_;
  std::vector<Row> rows_;
};

using Strings = Interned<std::string>;

using pagescope::write;
inline void write(Writer& json, std::nullptr_t) { json.Null(); }
inline void write(Writer& json, double number) { json.Double(number); }
inline void write(Writer& json, int64_t number) { json.Int64(number); }
inline void write(Writer& json, Category category) { json.Uint(static_cast<unsigned>(category)); }
inline void write(Writer& json, std::optional<uint64_t> number) {
  number ? json.Uint64(*number) : json.Null();
}

template <class WriteMembers>
void member(Writer& json, const char* key, WriteMembers write_members) {
  json.Key(key);
  object(json, write_members);
}

template <class Rows, class WriteRow>
void each(Writer& json, const char* key, const Rows& rows, WriteRow write_row) {
  json.Key(key);
  json.StartArray();
  for (const auto& row : rows) write_row(row);
  json.EndArray();
}

template <class Rows, class Cell>
void column(Writer& json, const char* key, const Rows& rows, Cell cell) {
  each(json, key, rows, [&](const auto& row) { write(json, std::invoke(cell, row)); });
}

template <class Rows, class Value>
void constant_column(Writer& json, const char* key, const Rows& rows, Value value) {
  each(json, key, rows, [&](const auto&) { write(json, value); });
}

template <class Rows, class WriteColumns>
void table(Writer& json, const char* key, const Rows& rows, WriteColumns write_columns) {
  member(json, key, [&] {
    field(json, "length", rows.size());
    write_columns(rows);
  });
}

inline void empty_list(Writer& json, const char* key) { list(json, key, std::vector<Index>{}); }

}  // namespace pagescope::firefox
