#include "model/type_table.h"

#include "format/chunk.h"

namespace pagescope {

TypeTable::TypeTable() : recent_(kRecent) { define(0, "(unknown)"); }

void TypeTable::define(uint32_t name_id, const std::string& name) {
  const auto [named, is_new] = by_name_.try_emplace(name, static_cast<TypeId>(names_.size()));
  if (is_new) names_.push_back(name);
  if (by_name_id_.try_emplace(name_id, named->second).first->second != named->second)
    throw format::Malformed("two names have the same id");
}

TypeId TypeTable::look_up(uint32_t name_id) const {
  const auto found = by_name_id_.find(name_id);
  if (found == by_name_id_.end()) throw format::Malformed("a slot's type has no name");
  return found->second;
}

}  // namespace pagescope
