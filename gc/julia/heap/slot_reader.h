// Reads the slots of one pool page. This is where a snapshot spends its time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "recorder/output/serializer.h"

namespace pagescope::gc::julia {

constexpr uint64_t kFirstSlot = 8;  // a page starts with a pointer to its record

struct PoolPage {
  uint64_t start = 0;
  uint32_t slot_size = 0;
  uint64_t fresh = 0;       // slots from here on were never allocated, and may carry stale marks
  uint64_t first_free = 0;  // the head of an ascending chain through the free slots' headers, or 0
  bool may_have_garbage = true;
};

// What a slot with an object in it is recorded as.
struct SlotMeaning {
  uint32_t code = PAGESCOPE_SLOT_EMPTY;
  bool needs_a_look = false;  // look_at() is called for each such object
};

class SlotTypes {
 public:
  // `key` is a header, of whose low bits only the mark is left. The answer is remembered.
  virtual SlotMeaning meaning_of(uint64_t key) = 0;
  virtual void look_at(uint64_t slot) = 0;

 protected:
  ~SlotTypes() = default;
};

class SlotReader {
 public:
  explicit SlotReader(SlotTypes& types) : types_(types) {}

  // Reads the slots that have ever been allocated: as runs, or if those would be short, into a
  // palette. Each lasts until the next read.
  void read(const PoolPage& page);
  const format::PaletteSlots* palette_slots() const { return has_palette_ ? &slots_ : nullptr; }
  const std::vector<format::Run>& runs() const { return runs_; }

  // The same, whichever way it was read.
  void write_to(Serializer& serializer, const format::PageHeader& page) const;
  bool is_all_empty() const;
  void expand_to(std::vector<uint32_t>& codes) const;

 private:
  static constexpr uint64_t kNoKey = 4;

  struct Known {
    uint64_t key = kNoKey;
    SlotMeaning meaning;
  };
  struct OnPage {
    uint64_t key = kNoKey;
    uint8_t index = 0;
  };

  SlotMeaning meaning_of(uint64_t key);
  bool read_long_runs(const PoolPage& page);
  void read_short_runs(const PoolPage& page);
  size_t match_keys(uint64_t slot, uint64_t size, size_t count, uint8_t* indices) const;
  bool read_palette(const PoolPage& page);
  bool add_to_palette(uint64_t key);
  void look_at_objects(const PoolPage& page);

  SlotTypes& types_;
  std::array<Known, 256> known_{};

  std::vector<format::Run> runs_;
  std::vector<std::pair<uint64_t, uint32_t>> runs_to_look_at_;  // first slot, and count

  bool has_palette_ = false;
  format::PaletteSlots slots_;
  std::array<OnPage, 256> on_page_{};
  std::vector<OnPage> keys_on_page_;
  uint32_t indices_to_look_at_ = 0;  // a bit for each
};

}  // namespace pagescope::gc::julia
