// What the collector keeps outside its pool pages: big objects, and arrays' malloc'd data.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "julia/layout/runtime.h"
#include "page_profiler.h"

namespace pagescope::gc::julia {

struct LargeObject {
  Address object;  // its mark says whether the block lives
  Address start;   // of the block from malloc
  uint64_t size;
  pagescope_page_kind kind;  // LARGE or DATA
  Address tag;               // the type that the block is counted under
};

using VisitLarge = std::function<void(const LargeObject&)>;
void for_each_large_object_of(const Runtime& julia, Address thread, const VisitLarge& visit);
void for_each_large_object(const Runtime& julia, const VisitLarge& visit);
// Arrays whose length String(bytes) set to 0. They keep their block until they are swept.
void for_each_emptied_array(const Runtime& julia, const VisitLarge& visit);

// An index of every large object, at 18 bytes each. The world must stay stopped while it is used.
class LargeObjects {
 public:
  enum class Block : uint8_t { own, data };  // an object may have one of each

  explicit LargeObjects(const Runtime& julia) : julia_(julia) {}
  void list();

  // Users think of an array's data as part of the array, whichever object owns the block. Several
  // threads may call this at once.
  void claim_storage(Address array);

  std::optional<LargeObject> find(Address object, Block block) const;
  void for_each(const VisitLarge& visit) const;

 private:
  struct Entry {
    Address key;        // the object, plus its Block
    Address array_tag;  // of the array that claimed it, or 0
  };

  size_t index_of(Address key) const;
  size_t filter_bit(Address object) const;
  LargeObject describe(const Entry& entry) const;

  const Runtime& julia_;
  std::vector<Entry> entries_;  // by key
  std::vector<bool> filter_;    // spares most arrays the search
};

// The Memory or buffer object that holds an Array's data, or 0 if there is no such object.
Address storage_of(const Runtime& julia, Address array);

}  // namespace pagescope::gc::julia
