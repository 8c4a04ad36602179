// Frames as single numbers, so that a stack refers to nothing of the program's.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "format/attribution.h"
#include "recorder/memory/intern_table.h"

namespace pagescope::gc {

// Safe from any thread. Only the two methods that use a format::Frame take a lock or allocate.
class FrameNames {
 public:
  // Never 0, and its top bit is clear.
  uint64_t pack(std::string_view function, std::string_view file, uint32_t line,
                bool is_user_code) noexcept;
  uint64_t pack(const format::Frame& frame);
  static bool is_packed(uint64_t location) { return location >> 62 == 1; }
  // The same frame, at another line. One with no line is not the user's.
  static uint64_t at_line(uint64_t packed, uint32_t line) noexcept;
  format::Frame frame(uint64_t packed) const;

  bool is_filling_up() const;
  bool has_lost_names() const { return has_lost_names_; }

 private:
  InternTable texts_;
  std::atomic<bool> has_lost_names_ = false;
};

}  // namespace pagescope::gc
