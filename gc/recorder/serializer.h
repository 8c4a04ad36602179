// One sweeping thread's buffers: the runs of the page at hand, and the pages encoded so far.
#pragma once

#include <vector>

#include "format/pages.h"
#include "page_profiler.h"
#include "recorder/snapshot.h"

namespace pagescope::gc {

class Serializer : public pagescope_serializer {
 public:
  explicit Serializer(Snapshot& snapshot);
  Serializer(const Serializer&) = delete;

  // None of these throws: a failure is left with the snapshot.
  void grow() noexcept;
  void encode_page() noexcept;
  void encode_slots(const uint32_t* codes, size_t count) noexcept;
  void encode_palette(const format::PaletteSlots& slots) noexcept;
  // Hands the encoded pages to the snapshot.
  void flush() noexcept;

 private:
  template <class Encode>
  void add_page(Encode encode) noexcept;

  Snapshot& snapshot_;
  std::vector<pagescope_run> storage_;
  format::PageEncoder encoder_;
};

}  // namespace pagescope::gc
