// The JDK's containers and views, and its other classes that the trace treats specially. They are
// known by the names of their private fields.
#pragma once

#include <optional>
#include <vector>

#include "hotspot/heap/heap.h"

namespace pagescope::gc::hotspot {

// Where an object keeps its storage, and the `int` that says how much of that it uses.
struct Storage {
  bool is_slice = false;  // so the storage is its parent's
  Offset storage = 0, used = 0;
  std::optional<Offset> shift = std::nullopt;  // of a byte n: an entry takes 2^n elements

  static std::optional<Storage> of(Heap& heap, Address klass);
};

struct Role {
  enum class Kind : uint8_t { none, thread_local_entry, weak_entry, queue };

  Kind kind = Kind::none;
  Offset key = 0, value = 0;  // of an entry
  Offset capacity = 0;        // of a queue; 0 if it never has a limit
  // The JDK lists every object that awaits cleaning or finalizing. Those lists keep nothing for
  // long, and following them would make all such objects seem shared.
  std::vector<Offset> links;

  static Role of(Heap& heap, Address klass);
};

// Whether its static fields lead into those lists.
bool lists_cleaners(const Heap& heap, Address klass);

}  // namespace pagescope::gc::hotspot
