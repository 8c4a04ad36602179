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

// Why a capture holds less than the whole of an orderly run.
struct Ending {
  static constexpr const char* kFailed = "recording_failed";
  static constexpr const char* kOutOfMemory = "out_of_memory";  // the runtime raised its error
  static constexpr const char* kKilled = "killed_at_limit";

  uint64_t time_us = 0;
  std::string kind;
  std::string reason;  // the failure's message, or the name of the runtime's error
  std::optional<uint64_t> limit = std::nullopt;  // on RSS, if no other can have been the cause

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.time_us);
    visit(2, self.kind);
    visit(3, self.reason);
    visit(4, self.limit);
  }
};

// Another process of the same `pagescope run`.
struct OtherProcess {
  uint64_t pid = 0;
  std::string capture;           // empty if it was left out
  std::optional<uint64_t> rss;   // at its capture's default snapshot
  std::string left_out_because;  // as in "it was precompiling"
  std::string command;
  std::optional<uint64_t> peak_rss = std::nullopt;  // at its snapshot of the peak

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.pid);
    visit(2, self.capture);
    visit(3, self.rss);
    visit(4, self.left_out_because);
    visit(5, self.command);
    visit(6, self.peak_rss);
  }
};

struct OtherProcesses {
  std::vector<OtherProcess> processes;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.processes);
  }
};

}  // namespace pagescope::format
