// The stacks that allocations were sampled at, and what has been allocated at each.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "recorder/snapshot.h"

namespace pagescope::gc {

enum class StackId : uint32_t { unknown = 0 };

// What a sample stands for.
struct Weight {
  double count = 0;
  double bytes = 0;

  void operator+=(const Weight& other) {
    count += other.count;
    bytes += other.bytes;
  }
};

// The samples that one snapshot found alive, by page, type and stack.
using Survivors = std::map<std::tuple<uint64_t, pagescope_name, StackId>, Weight>;

// Safe from any thread.
class SiteTable {
 public:
  static constexpr size_t kMaxStackDepth = 128;

  // A location is whatever the adapter can turn into frames later: more than one, if inlined.
  using Frames = std::vector<format::Frame>;
  using Resolve = std::function<std::vector<Frames>(const std::vector<uint64_t>& locations)>;

  explicit SiteTable(uint64_t rate) : rate_(rate) {}
  uint64_t rate() const { return rate_; }

  // Innermost first. Once the table is full, a new stack is StackId::unknown.
  StackId stack(const uint64_t* locations, size_t count);
  void add_allocated(const std::string& type, StackId stack, Weight weight);

  // `resolve` is asked about each location once in the table's life.
  void write(Snapshot& snapshot, const Survivors& survivors, const Resolve& resolve);

 private:
  void resolve_new(const std::vector<const std::string*>& stacks, const Resolve& resolve);
  uint32_t id_of(format::Frame frame);

  const uint64_t rate_;
  std::mutex mutex_;
  std::unordered_map<std::string, StackId> stack_ids_;  // keyed by the bytes of the locations
  std::vector<const std::string*> stacks_{nullptr};
  std::string scratch_;
  std::map<std::string, std::map<StackId, Weight>> allocated_;
  size_t allocated_entries_ = 0;

  std::mutex resolving_;  // apart, since resolving is slow and sampling must not wait for it
  std::unordered_map<uint64_t, std::vector<uint32_t>> resolved_;
  std::map<std::tuple<std::string, std::string, uint32_t>, uint32_t> frame_ids_;
  std::vector<format::Frame> frames_;
};

}  // namespace pagescope::gc
