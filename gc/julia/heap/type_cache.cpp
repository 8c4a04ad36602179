#include "julia/heap/type_cache.h"

namespace pagescope::gc::julia {
namespace {

bool is_waited_for(std::string_view name) { return name == "Channel" || name == "Timer"; }

}  // namespace

TypeInfo TypeCache::find(Address tag) {
  if (!tag) return {};
  std::unique_lock lock(shared_->mutex);
  if (const TypeInfo* known = shared_->known.find(tag)) return *known;
  lock.unlock();  // a fault while the type is read would leave it locked
  const std::string name = type_name(julia_, tag, spelling_);
  TypeInfo info = name.empty() ? TypeInfo{} : describe(tag);
  lock.lock();
  if (const TypeInfo* known = shared_->known.find(tag)) return *known;
  if (!name.empty()) info.name = snapshot_.intern(name);
  return shared_->known.remember(tag) = info;
}

TypeInfo TypeCache::describe(Address tag) const {
  TypeInfo info;
  if (tag == julia_.builtin.buffer_tag) return info;
  const Address type = julia_.type_for_tag(tag);
  info.is_array = julia_.type.name(type) == julia_.builtin.array_name;
  info.is_root = type == julia_.builtin.task || type == julia_.builtin.method ||
                 type == julia_.builtin.specialization || type == julia_.builtin.module ||
                 is_waited_for(name_in_base(julia_, type));
  if (!snapshot_.offers()) return info;
  info.has_raw_pointers = has_raw_pointers(julia_, type);
  info.has_elements =
      julia_.array.memory ? julia_.type.name(type) == julia_.builtin.memory_name : info.is_array;
  return info;
}

}  // namespace pagescope::gc::julia
