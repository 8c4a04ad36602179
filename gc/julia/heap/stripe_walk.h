// One thread's part of a pass over the pool pages. It takes them a stripe at a time.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "julia/heap/large_objects.h"
#include "julia/heap/native_offers.h"
#include "julia/heap/pool_pages.h"
#include "julia/heap/type_cache.h"

namespace pagescope::gc::julia {

// The pages within one aligned stretch of the address space.
struct Stripe {
  static constexpr uint64_t kBytes = 4U << 20;

  Words pages;          // where each starts, in order
  std::string garbage;  // the encoded pages that the first of two passes remembered
};

class StripeWalk final : SlotTypes {
 public:
  struct Shared {
    const Runtime& julia;
    SnapshotWriter& snapshot;
    const Serializer& pages;
    const TypeCache& types;
    LargeObjects& large;
    NativeOffers* offers;  // null if they are not wanted
    bool is_only_for_garbage;
  };

  explicit StripeWalk(const Shared& shared) : shared_(shared) {}

  void walk(Stripe& stripe);
  void flush() { serializer_->flush(); }

  std::deque<Address> live_roots;  // see TypeInfo

 private:
  SlotMeaning meaning_of(uint64_t key) override;
  void look_at(uint64_t slot) override;

  format::PageHeader header_of_page(const PoolPage& page) const;
  void remember_garbage(const PoolPage& page);
  void write_over(const format::EncodedPage& earlier, const PoolPage& page);
  void write_alone(const format::EncodedPage& earlier);

  const Shared shared_;
  TypeCache types_ = shared_.types;
  const std::unique_ptr<Serializer> serializer_ = shared_.pages.for_another_thread();
  SlotReader slots_{*this};
  format::PageEncoder garbage_;
  std::vector<format::Run> runs_;
  std::vector<uint32_t> codes_;
};

}  // namespace pagescope::gc::julia
