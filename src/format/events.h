// What a capture says between its snapshots. These chunks have the snapshot number 0.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format/ledger.h"

namespace pagescope::format {

// One of the program's own collections.
struct Collection {
  uint64_t time_us = 0;                // of its start, since the capture began
  uint64_t pause_us = 0;               // with the profiler's share, if it took a snapshot
  bool full = false;                   // it marked everything
  std::optional<uint64_t> heap_bytes;  // afterwards, as the runtime counts them
  uint64_t rss = 0;                    // afterwards

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.time_us);
    visit(2, self.pause_us);
    visit(3, self.full);
    visit(4, self.heap_bytes);
    visit(5, self.rss);
  }
};

struct Collections {
  std::vector<Collection> collections;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.collections);
  }
};

// The ledger at the moment that a trigger fired, taken while the program runs on. It has
// part::kHeap in place of the parts that only a snapshot can tell apart.
struct EarlyLedger {
  std::string trigger;
  uint64_t time_us = 0;
  Ledger ledger;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.trigger);
    visit(2, self.time_us);
    visit(3, self.ledger);
  }
};

// Something that the capture lacks, and why: a sentence for the user.
struct Notice {
  uint64_t time_us = 0;
  std::string text;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.time_us);
    visit(2, self.text);
  }
};

}  // namespace pagescope::format
