#include "recorder/output/serializer.h"

namespace pagescope::gc {
namespace {

// The hooks and the format each define these, and must agree.
namespace page_kind = format::page_kind;
namespace slot = format::slot;
static_assert(sizeof(pagescope_run) == sizeof(format::Run) &&
              offsetof(pagescope_run, count) == offsetof(format::Run, count) &&
              offsetof(pagescope_run, size) == offsetof(format::Run, size));
static_assert(PAGESCOPE_PAGE_POOL == page_kind::kPool &&
              PAGESCOPE_PAGE_LARGE == page_kind::kLarge &&
              PAGESCOPE_PAGE_DATA == page_kind::kData && PAGESCOPE_PAGE_EDEN == page_kind::kEden &&
              PAGESCOPE_PAGE_SURVIVOR == page_kind::kSurvivor &&
              PAGESCOPE_PAGE_OLD == page_kind::kOld &&
              PAGESCOPE_PAGE_HUMONGOUS == page_kind::kHumongous &&
              PAGESCOPE_PAGE_FREE == page_kind::kFree);
static_assert(PAGESCOPE_SLOT_EMPTY == slot::kEmpty && PAGESCOPE_SLOT_LIVE == slot::kLive &&
              PAGESCOPE_SLOT_GARBAGE == slot::kGarbage && PAGESCOPE_OLD == slot::kOld &&
              PAGESCOPE_IMMOVABLE == slot::kImmovable && PAGESCOPE_NAME_SHIFT == slot::kNameShift);

constexpr size_t kFirstBufferBytes = 4096;
constexpr size_t kFullBufferBytes = 500U << 10;  // the last page then still fits in 512 KiB

}  // namespace

Serializer::Serializer(SnapshotWriter& snapshot, uint32_t heap)
    : pagescope_serializer{},
      snapshot_(snapshot),
      heap_(heap),
      storage_(kFirstBufferBytes / sizeof(pagescope_run)) {
  runs = storage_.data();
  capacity = storage_.size();
}

std::unique_ptr<Serializer> Serializer::for_another_thread() const {
  constexpr size_t kBatch = 256;  // or the threads would mostly wait for the ledger's lock
  auto other = std::make_unique<Serializer>(snapshot_, heap_);
  other->pages_per_batch_ = kBatch;
  return other;
}

void Serializer::weigh() {
  snapshot_.weigh_pages(weights_);
  weights_.clear();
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
  guarded(
      [&] {
        weights_.push_back({header(), encode()});
        if (weights_.size() >= pages_per_batch_) weigh();
      },
      [&](const char* reason) { snapshot_.fail(reason); });
  if (encoder_.size() >= kFullBufferBytes) flush();
}

void Serializer::encode_page() noexcept {
  add_page(
      [&] { return encoder_.add(header(), reinterpret_cast<const format::Run*>(runs), used); });
}

void Serializer::encode_slots(const uint32_t* codes, size_t count) noexcept {
  add_page([&] { return encoder_.add_slots(header(), codes, count); });
}

void Serializer::encode_palette(const format::PaletteSlots& slots) noexcept {
  add_page([&] { return encoder_.add_palette(header(), slots); });
}

void Serializer::flush() noexcept {
  if (encoder_.size() == 0) return;
  guarded(
      [&] {
        weigh();
        snapshot_.add(format::ChunkKind::pages, encoder_.take());
      },
      [&](const char* reason) { snapshot_.fail(reason); });
}

}  // namespace pagescope::gc
