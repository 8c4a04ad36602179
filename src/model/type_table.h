// The types of one snapshot, numbered densely. Types with equal names are one type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace pagescope {

enum class TypeId : uint32_t { unknown = 0 };

constexpr size_t index_of(TypeId type) { return static_cast<size_t>(type); }

class TypeTable {
 public:
  TypeTable();

  // `name_id` is the number that the snapshot's slots carry. Both throw format::Malformed.
  void define(uint32_t name_id, const std::string& name);
  TypeId resolve(uint32_t name_id) const {
    Recent& recent = recent_[name_id % kRecent];
    if (recent.name_id != name_id) recent = {name_id, look_up(name_id)};
    return recent.type;
  }

  // By TypeId.
  const std::vector<std::string>& names() const { return names_; }

 private:
  // Every run of slots is resolved, which is too often for a hash table.
  struct Recent {
    uint32_t name_id = 0;
    TypeId type = TypeId::unknown;
  };
  static constexpr size_t kRecent = 4096;

  TypeId look_up(uint32_t name_id) const;

  std::vector<std::string> names_;
  std::unordered_map<std::string, TypeId> by_name_;
  std::unordered_map<uint32_t, TypeId> by_name_id_;
  mutable std::vector<Recent> recent_;
};

}  // namespace pagescope
