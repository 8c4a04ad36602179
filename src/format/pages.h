// The payload of a pages chunk: one page after another, each a header and its encoded slots.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pagescope::format {

// doc/format.md explains these. The hooks use the same numbers, which the recorder checks.
namespace page_kind {
constexpr uint32_t kPool = 0, kLarge = 1, kData = 2, kEden = 3, kSurvivor = 4, kOld = 5,
                   kHumongous = 6, kFree = 7;
}  // namespace page_kind

namespace slot {
constexpr uint32_t kEmpty = 0, kLive = 1, kGarbage = 2;
constexpr uint32_t kOld = 4, kImmovable = 8;  // flags of a live object
constexpr uint32_t kNameShift = 4;
}  // namespace slot

struct PageHeader {
  uint64_t address = 0;
  uint64_t length = 0;
  uint32_t kind = 0;
  uint32_t slot_size = 0;   // 0 if each object carries its own size
  uint32_t first_slot = 0;  // bytes of page header before the first object
  uint32_t heap = 0;
};

// Neighbouring slots that are alike.
struct Run {
  uint32_t code;  // see slot_code
  uint32_t count;
  uint64_t size;  // of each slot
};

constexpr uint64_t kMaxPageBytes = uint64_t{1} << 44;
constexpr uint64_t kMaxSlotsPerPage = uint64_t{1} << 24;  // on a page with a slot size

constexpr uint32_t state_of(uint32_t code) { return code & 3; }
constexpr uint32_t name_of(uint32_t code) { return code >> slot::kNameShift; }
constexpr uint32_t slot_code(uint32_t name, uint32_t state) {
  return name << slot::kNameShift | state;
}

// 0 on a page without a slot size.
constexpr uint64_t slot_count(const PageHeader& page) {
  return page.slot_size ? (page.length - page.first_slot) / page.slot_size : 0;
}

// The slots of a page with a slot size, each as an index into a palette of at most 16 codes.
struct PaletteSlots {
  std::vector<uint32_t> palette;
  std::vector<uint8_t> indices;
};

class PageEncoder {
 public:
  // Each returns the page's live bytes, and throws Malformed if the slots do not fit the page.
  uint64_t add(const PageHeader& page, const Run* runs, size_t count);
  // One code per slot, for a page with a slot size. Quicker where neighbours differ at random.
  uint64_t add_slots(const PageHeader& page, const uint32_t* codes, size_t count);
  uint64_t add_palette(const PageHeader& page, const PaletteSlots& slots);
  size_t size() const { return bytes_.size(); }
  // The payload so far. The encoder starts a new one.
  std::string take();

 private:
  bool find_palette(const uint32_t* codes, size_t count);
  bool find_palette(const Run* runs, size_t count, size_t slots);
  void pack(const PaletteSlots& slots);
  void list_runs(const Run* runs, size_t count, bool sized);
  void append_page(const PageHeader& page);

  std::string bytes_;
  std::string slots_;
  std::vector<uint32_t> codes_;
  PaletteSlots found_;
  size_t last_capacity_ = 0;  // so that only the first payload has to grow
  std::vector<Run> runs_;
  uint64_t previous_end_ = 0;
};

struct EncodedPage {
  PageHeader header;
  std::string_view slots;  // starts with its encoding tag
};

// Everything here throws Malformed on bad input.
class PageDecoder {
 public:
  explicit PageDecoder(std::string_view payload) : rest_(payload) {}
  bool done() const { return rest_.empty(); }
  EncodedPage next();

 private:
  std::string_view rest_;
  uint64_t previous_end_ = 0;
};

// Replaces `runs` with the page's, in address order, each with its size filled in. They fit the
// page, and what follows the last is empty.
void decode_slots(const EncodedPage& page, std::vector<Run>& runs);

}  // namespace pagescope::format
