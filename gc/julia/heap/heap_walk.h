// Drives the hooks over the whole heap, from the sweep phase of one collection.
//
// A full collection may take two passes. The first frees young garbage while old garbage is still
// marked; the second marks everything. So liveness comes from the last pass, and the garbage of
// the first is remembered and put back in the slots that the last finds free.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "julia/heap/large_objects.h"
#include "julia/heap/native_offers.h"
#include "julia/heap/pool_pages.h"
#include "julia/heap/type_cache.h"
#include "recorder/output/serializer.h"

namespace pagescope::gc::julia {

class HeapWalk {
 public:
  HeapWalk(const Runtime& julia, SnapshotWriter& snapshot, Serializer& pages, Spelling spelling);

  void first_of_two_passes();
  void last_pass();

  // What the last pass found.
  TypeCache& types() { return types_; }
  const LargeObjects& large_objects() const { return large_; }
  const std::deque<Address>& live_roots() const { return live_roots_; }  // see TypeInfo

 private:
  // What the slots mean in one of the passes.
  class Pass final : public SlotTypes {
   public:
    Pass(HeapWalk& walk, bool is_only_for_garbage)
        : walk_(walk), is_only_for_garbage_(is_only_for_garbage) {}
    SlotMeaning meaning_of(uint64_t key) override;
    void look_at(uint64_t slot) override;

   private:
    HeapWalk& walk_;
    const bool is_only_for_garbage_;
  };

  format::PageHeader header_of_page(const PoolPage& page) const;
  void write_page(const PoolPage& page, const SlotReader& slots);
  void write_earlier_page();
  void next_earlier_page();

  void remember_garbage(const PoolPage& page, const SlotReader& slots);
  void write_large_objects(bool only_dead);

  const Runtime& julia_;
  SnapshotWriter& snapshot_;
  TypeCache types_;
  Serializer& serializer_;
  std::deque<Address> live_roots_;
  LargeObjects large_;
  std::optional<NativeOffers> offers_;  // during the last pass, if they are wanted

  format::PageEncoder first_pass_;
  std::deque<std::string> earlier_pieces_;  // of what the first pass remembered
  std::string earlier_piece_;               // the one that is being read
  format::PageDecoder earlier_decoder_{{}};
  std::optional<format::EncodedPage> earlier_;  // the next page that the first pass remembered
  std::vector<format::Run> runs_;
  std::vector<uint32_t> codes_;
};

}  // namespace pagescope::gc::julia
