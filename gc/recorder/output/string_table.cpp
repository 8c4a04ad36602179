#include "recorder/output/string_table.h"

#include "format/chunk.h"
#include "recorder/guard.h"

namespace pagescope::gc {

pagescope_name StringTable::acquire(std::string_view text) {
  text = text.substr(0, format::kMaxNameBytes);
  const std::lock_guard lock(mutex_);
  if (const auto found = ids_.find(text); found != ids_.end()) {
    ++entries_[found->second].references;
    return found->second;
  }
  if (unused_.empty()) {
    if (entries_.size() >> (32 - PAGESCOPE_NAME_SHIFT)) throw Error("there are too many names");
    if (unused_.capacity() < entries_.size()) unused_.reserve(entries_.size() * 2);
    entries_.emplace_back();
    unused_.push_back(entries_.size() - 1);
  }
  const pagescope_name name = unused_.back();
  entries_[name] = {std::string(text), 1};
  ids_.emplace(entries_[name].text, name);
  unused_.pop_back();
  return name;
}

void StringTable::release(pagescope_name name) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[name];
  if (--entry.references) return;
  ids_.erase(entry.text);
  std::string().swap(entry.text);
  unused_.push_back(name);  // cannot throw: acquire() keeps room for every id
}

std::string StringTable::text(pagescope_name name) const {
  const std::lock_guard lock(mutex_);
  return entries_[name].text;
}

size_t StringTable::size() const {
  const std::lock_guard lock(mutex_);
  return ids_.size();
}

}  // namespace pagescope::gc
