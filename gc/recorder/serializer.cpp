#include "recorder/serializer.h"

namespace pagescope::gc {
namespace {

constexpr size_t kFirstBufferBytes = 4096;
constexpr size_t kFullBufferBytes = 500U << 10;  // the last page then still fits in 512 KiB

}  // namespace

Serializer::Serializer(Snapshot& snapshot)
    : pagescope_serializer{},
      snapshot_(snapshot),
      storage_(kFirstBufferBytes / sizeof(pagescope_run)) {
  runs = storage_.data();
  capacity = storage_.size();
}

void Serializer::grow() noexcept {
  guarded([&] { storage_.resize(storage_.size() * 2); },
          [&](const char* reason) {
            snapshot_.fail(reason);
            used = 0;  // the hook that called still needs somewhere to write
          });
  runs = storage_.data();
  capacity = storage_.size();
}

template <class Encode>
void Serializer::add_page(Encode encode) noexcept {
  guarded([&] { snapshot_.weigh_page(page, encode()); },
          [&](const char* reason) { snapshot_.fail(reason); });
  if (encoder_.size() >= kFullBufferBytes) flush();
}

void Serializer::encode_page() noexcept {
  add_page([&] { return encoder_.add(page, runs, used); });
}

void Serializer::encode_slots(const uint32_t* codes, size_t count) noexcept {
  add_page([&] { return encoder_.add_slots(page, codes, count); });
}

void Serializer::encode_palette(const format::PaletteSlots& slots) noexcept {
  add_page([&] { return encoder_.add_palette(page, slots); });
}

void Serializer::flush() noexcept {
  if (encoder_.size() == 0) return;
  guarded([&] { snapshot_.add(format::ChunkKind::pages, encoder_.take()); },
          [&](const char* reason) { snapshot_.fail(reason); });
}

}  // namespace pagescope::gc
