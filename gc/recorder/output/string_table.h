// Interned names. An entry lives as long as something refers to it, and then its id is reused.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "page_profiler.h"

namespace pagescope::gc {

class StringTable {
 public:
  // Takes a reference, to be given back by release(). Never returns 0.
  pagescope_name acquire(std::string_view text);
  void release(pagescope_name name);

  std::string text(pagescope_name name) const;
  size_t size() const;

 private:
  struct Entry {
    std::string text;
    uint64_t references = 0;
  };

  mutable std::mutex mutex_;
  std::deque<Entry> entries_{1};  // a deque, because the keys of `ids_` point into it
  std::unordered_map<std::string_view, pagescope_name> ids_;
  std::vector<pagescope_name> unused_;
};

}  // namespace pagescope::gc
