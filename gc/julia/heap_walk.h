// Drives the hooks over the whole heap, from the sweep phase of one collection.
//
// A full collection may take two passes. The first frees young garbage while old garbage is still
// marked; the second marks everything. So liveness comes from the last pass, and the garbage of
// the first is remembered and put back in the slots that the last finds free.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "julia/large_objects.h"
#include "julia/pool_pages.h"
#include "julia/type_cache.h"
#include "recorder/serializer.h"

namespace pagescope::gc::julia {

class HeapWalk {
 public:
  HeapWalk(const Runtime& julia, Snapshot& snapshot, Spelling spelling);

  void first_of_two_passes();
  void last_pass();

  // What the last pass found.
  TypeCache& types() { return types_; }
  const std::vector<LargeObject>& large_objects() const { return large_; }
  std::vector<LargeObject> large_blocks_of(Address object) const;
  std::vector<Address> live_tasks() const { return live_roots_of(julia_.builtin.task); }
  std::vector<Address> live_methods() const { return live_roots_of(julia_.builtin.method); }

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

  std::vector<Address> live_roots_of(Address type) const;
  void claim_storage(Address array);
  format::PageHeader header_of_page(const PoolPage& page) const;
  void write_page(const PoolPage& page, const SlotReader& slots);
  void write_earlier_page();
  void next_earlier_page();

  void find_large_objects();
  void write_large_objects(bool only_dead);

  const Runtime& julia_;
  TypeCache types_;
  Serializer serializer_;

  std::vector<Address> live_roots_;
  std::vector<LargeObject> large_;
  AddressMap<size_t> unowned_storage_;  // indices into `large_`, until an array claims them

  format::PageEncoder first_pass_;
  std::string earlier_pages_;
  format::PageDecoder earlier_decoder_{{}};
  std::optional<format::EncodedPage> earlier_;  // the next page that the first pass remembered
  std::vector<format::Run> runs_;
  std::vector<uint32_t> codes_;
};

}  // namespace pagescope::gc::julia
