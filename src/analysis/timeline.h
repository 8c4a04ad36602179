// How memory changed over a capture. Every rule and threshold is in timeline.cpp.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/capture.h"

namespace pagescope {

// One snapshot, as its commit describes it.
struct TimePoint {
  size_t index = 0;
  uint64_t time_us = 0;
  std::string trigger;
  bool exact = false;
  std::optional<Bytes> rss;
  std::optional<Bytes> live_bytes;  // with big objects
  std::optional<Bytes> waste_bytes;
};

struct Pauses {
  uint64_t count = 0;
  uint64_t full = 0;
  uint64_t pause_us = 0;
  uint64_t longest_pause_us = 0;
};

struct Growth {
  struct Reading {
    size_t index = 0;  // of the snapshot
    Bytes live_bytes = 0;
    Bytes pinned_bytes = 0;
  };

  std::string name;
  bool leak = false;  // else it is fragmentation that grows
  bool exact = true;  // all the snapshots that it rests on are
  Reading first;
  Reading last;
};

struct Timeline {
  std::vector<TimePoint> points;
  std::vector<format::Collection> collections;
  Pauses pauses;
  std::vector<Growth> growing;  // largest rise first
  bool growth_judged = false;   // false if there were too few snapshots to tell
  std::vector<std::string> warnings;
};

// Whether the capture followed the program, and did not just look at its peak and its end.
bool has_timeline(const Capture& capture);
std::vector<TimePoint> time_points_of(const Capture& capture);
// Decodes no snapshot.
Timeline timeline_without_growth(const Capture& capture);
// Decodes only a few snapshots, one at a time.
Timeline timeline_of(const Capture& capture);

// The last ledger that a trigger wrote, if no snapshot came after it.
std::optional<format::EarlyLedger> ledger_after_snapshots(const Capture& capture);

}  // namespace pagescope
