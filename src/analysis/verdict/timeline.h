// How memory changed over a capture. Every rule and threshold is in timeline.cpp.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/blame/types.h"
#include "analysis/native/owners.h"
#include "format/events.h"
#include "format/records.h"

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
  std::optional<Bytes> malloc_bytes{};  // in use, outside the heap
  std::optional<Bytes> mapped_bytes{};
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
  bool exact = true;  // every snapshot that it rests on is exact
  Reading first;
  Reading last;
  bool is_native = false;  // `name` is an owner outside the heap, and not a type
  std::string holder{};    // empty if it is not known
  std::optional<Site> site = std::nullopt;
};

struct Timeline {
  std::vector<TimePoint> points;
  std::vector<format::Collection> collections;
  Pauses pauses;
  std::vector<Growth> growing;  // largest rise first
  bool growth_judged = false;   // false if there were too few snapshots to tell
  std::vector<std::string> warnings;
};

TimePoint point_of(size_t index, const format::Commit& commit);
// Whether the points follow the program, and do not just show its peak and its end.
bool follow_program(const std::vector<TimePoint>& points);
Pauses pauses_of(const std::vector<format::Collection>& collections);

// The few points whose snapshots the search for growth needs.
std::vector<TimePoint> points_for_growth(const std::vector<TimePoint>& points);

// Takes those snapshots one at a time, in order, and keeps only each type's totals.
class GrowthSearch {
 public:
  void add(const TimePoint& point, const std::vector<TypeUsage>& types);
  void add(const TimePoint& point, const std::vector<OwnerUsage>& owners);
  // Several searches may add to one timeline.
  void finish(Timeline& timeline) &&;

 private:
  std::map<std::string, std::vector<Growth::Reading>> by_name_;
  std::vector<Growth::Reading> zeros_;  // of a type that has not been seen yet
  std::map<size_t, TimePoint> points_;  // by index
  bool is_of_owners_ = false;
};

}  // namespace pagescope
