// Stores byte strings once each, for code that may be left at any point: a stack overflow or an
// interrupt can end it halfway. So it takes no lock and allocates nothing, and a record is linked
// in only once it is whole.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "recorder/memory/own_heap.h"

namespace pagescope::gc {

// Safe from any thread.
class InternTable {
 public:
  static constexpr unsigned kIdBits = 20;

  InternTable();

  // Equal strings get one id. 0 if it is new, and would take the table past `most_bytes`.
  uint32_t add(std::string_view bytes, size_t most_bytes) noexcept;
  size_t bytes() const { return used_; }
  // Empty for 0.
  std::string_view operator[](uint32_t id) const;
  // A number that the caller keeps with the string. It starts at 0.
  std::atomic<uint32_t>& value(uint32_t id) { return record(id).value; }

 private:
  struct Record {
    uint32_t next, size;
    std::atomic<uint32_t> value;
  };

  Record& record(uint32_t id) const;

  Reservation memory_;  // the buckets, then the records
  std::atomic<size_t> used_ = 0;
};

}  // namespace pagescope::gc
