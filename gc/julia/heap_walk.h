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

 private:
  template <class Classify, class Visit>
  void for_each_run(const PoolPage& page, Classify classify, Visit visit);
  format::PageHeader header_of_page(const PoolPage& page) const;
  uint32_t code_for(Address key, Address first_slot, uint32_t count, uint32_t slot_size);
  void remember_garbage(const PoolPage& page);
  void write_page(const PoolPage& page);
  void write_earlier_page();
  void next_earlier_page();

  void find_large_objects();
  void write_large_objects(bool only_dead);

  const Runtime& julia_;
  TypeCache types_;
  Serializer serializer_;

  std::vector<LargeObject> large_;
  AddressMap<size_t> unowned_storage_;  // indices into `large_`, until an array claims them

  format::PageEncoder first_pass_;
  std::string earlier_pages_;
  format::PageDecoder earlier_decoder_{{}};
  std::optional<format::EncodedPage> earlier_;  // the next page that the first pass remembered
  std::vector<format::Run> runs_;
  std::vector<uint32_t> earlier_codes_;
};

}  // namespace pagescope::gc::julia
