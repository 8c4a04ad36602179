#include "capture/time_samples.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "runtimes/profile.h"

namespace pagescope {
namespace {

using format::ChunkKind;
using format::Malformed;

constexpr size_t kMaxSamples = 1U << 26, kMaxCalls = 1U << 27, kMaxTextBytes = 1U << 28;
constexpr uint64_t kMaxTimeUs = uint64_t{1} << 50, kMaxInterval = 1U << 30, kMaxTotal = 1ULL << 32;
constexpr uint64_t kMaxRss = uint64_t{1} << 60;

class Reader {
 public:
  Reader(TimeProfile& profile, const Capture& capture) : profile_(profile), capture_(capture) {
    number_of(format::Stack{});
    for (const TimeSample& sample : profile.samples) total_ += sample.count;
  }

  void read() {
    for_each<format::TimeStacks>(ChunkKind::time_stacks, [&](auto& record) { add_stacks(record); });
    for_each<format::TimeSamples>(ChunkKind::time_samples, [&](auto& record) { add(record); });
    profile_.warnings.insert(profile_.warnings.end(), warnings_.begin(), warnings_.end());
  }

 private:
  // The numbers that the profile has for a generation's frames and stacks.
  struct Generation {
    std::vector<uint32_t> frames, stacks;
  };

  template <class Record, class Visit>
  void for_each(ChunkKind kind, Visit visit) {
    for (const Chunk& chunk : capture_.loose_chunks(kind)) {
      try {
        auto record = format::decode<Record>(capture_.file().payload(chunk));
        visit(record);
      } catch (const Malformed& cause) {
        if (profile_.damage) continue;
        profile_.damage =
            fmt::format("{} is damaged at byte {} ({}), so some samples of time are left out",
                        capture_.path(), chunk.offset, cause.what());
        warnings_.insert(*profile_.damage);
      }
    }
  }

  void refuse_over(size_t amount, size_t most, const char* limit) const {
    if (amount > most)
      throw Error(fmt::format(
          "{} is over the limit of {}; record it again with a longer --interval or a lower "
          "--max-size",
          capture_.path(), limit));
  }

  uint32_t number_of(format::Frame& frame) {
    std::vector<format::Frame>& frames = profile_.calls.frames;
    const auto [entry, is_new] = frames_.try_emplace(format::encode(frame), frames.size());
    if (!is_new) return entry->second;
    refuse_over(text_bytes_ += entry->first.size() + sizeof frame, kMaxTextBytes,
                "256 MiB of names of functions");
    frames.push_back(std::move(frame));
    return entry->second;
  }

  uint32_t number_of(format::Stack stack) {
    std::vector<format::Stack>& stacks = profile_.calls.stacks;
    const auto [entry, is_new] = stacks_.try_emplace(stack.frames, stacks.size());
    if (!is_new) return entry->second;
    refuse_over(calls_ += stack.frames.size() + 1, kMaxCalls, "134,217,728 sampled calls");
    stacks.push_back(std::move(stack));
    return entry->second;
  }

  void add_stacks(format::TimeStacks& record) {
    Generation& generation = generations_[record.generation];
    format::Stacks& more = record.stacks;
    if (more.first_frame != generation.frames.size() ||
        more.first_stack != generation.stacks.size()) {
      lost_their_start_.insert(record.generation);
      return;
    }
    for (format::Frame& frame : more.frames) generation.frames.push_back(number_of(frame));
    for (format::Stack& stack : more.stacks) {
      for (uint32_t& frame : stack.frames) {
        if (frame >= generation.frames.size()) throw Malformed("a stack's frame is not listed");
        frame = generation.frames[frame];
      }
      generation.stacks.push_back(number_of(std::move(stack)));
    }
  }

  uint32_t number_of(const format::SampledThread& thread) {
    const auto [entry, is_new] = threads_.try_emplace(thread.id, profile_.threads.size());
    if (is_new) profile_.threads.push_back({capture_.process().pid, thread.id, {}});
    if (!thread.name.empty()) profile_.threads[entry->second].name = thread.name;
    return entry->second;
  }

  void check(const format::TimeSamples& record) {
    bool is_possible = !record.mode.empty() && record.interval && record.interval <= kMaxInterval &&
                       record.start_us <= record.end_us && record.end_us <= kMaxTimeUs &&
                       record.lost <= kMaxTotal;
    uint64_t total = total_ + record.lost;
    for (const format::TimeSample& sample : record.samples) {
      is_possible &= sample.thread < record.threads.size() && sample.after_us <= kMaxTimeUs;
      total += sample.count;
    }
    for (const format::RssReading& reading : record.rss)
      is_possible &= reading.time_us <= kMaxTimeUs && reading.bytes <= kMaxRss;
    if (!is_possible || total > kMaxTotal) throw Malformed("a sample's figures are impossible");
    total_ = total;
    refuse_over(profile_.samples.size() + profile_.rss.size() + record.samples.size(), kMaxSamples,
                "67,108,864 samples");
  }

  // The size cap drops the oldest chunks, and with them the start of a generation's stacks.
  bool has_lost_its_stacks(uint32_t number) {
    if (!generations_[number].stacks.empty()) return false;
    return lost_their_start_.count(number) ||
           std::any_of(generations_.upper_bound(number), generations_.end(),
                       [](const auto& later) { return !later.second.stacks.empty(); });
  }

  void add(const format::TimeSamples& record) {
    check(record);
    if (has_lost_its_stacks(record.generation)) return;
    if (profile_.mode.empty())
      std::tie(profile_.mode, profile_.interval) = std::pair(record.mode, record.interval);
    if (record.mode != profile_.mode || record.interval != profile_.interval) {
      warnings_.insert(
          capture_.path() +
          " has samples of another mode or interval than the first, which are left out");
      return;
    }
    profile_.start_us = std::min(profile_.start_us, record.start_us);
    profile_.end_us = std::max(profile_.end_us, record.end_us);
    std::vector<uint32_t> threads;
    threads.reserve(record.threads.size());
    for (const format::SampledThread& thread : record.threads) threads.push_back(number_of(thread));
    const std::vector<uint32_t>& stacks = generations_[record.generation].stacks;
    for (const format::TimeSample& sample : record.samples) {
      const bool is_named = sample.stack < stacks.size();
      if (!is_named && sample.stack)
        warnings_.insert("the last stacks in " + capture_.path() +
                         " have no names yet, so their samples count as unreadable");
      profile_.samples.push_back(
          {record.start_us + sample.after_us, threads[sample.thread],
           is_named ? stacks[sample.stack] : number_of(format::Stack{}), sample.count,
           static_cast<Activity>(sample.activity < format::kActivities ? sample.activity : 0)});
    }
    profile_.rss.insert(profile_.rss.end(), record.rss.begin(), record.rss.end());
    if (record.lost) profile_.losses.push_back({record.start_us, record.lost});
  }

  TimeProfile& profile_;
  const Capture& capture_;
  std::map<std::string, uint32_t> frames_;
  std::map<std::vector<uint32_t>, uint32_t> stacks_;
  std::map<uint32_t, uint32_t> threads_;
  std::map<uint32_t, Generation> generations_;
  std::set<uint32_t> lost_their_start_;  // generations whose first stacks are not in the file
  std::set<std::string> warnings_;
  uint64_t text_bytes_ = 0, calls_ = 0, total_ = 0;
};

}  // namespace

bool has_time_samples(const Capture& capture) {
  return !capture.loose_chunks(ChunkKind::time_samples).empty();
}

void add_time_samples(TimeProfile& profile, const Capture& capture) {
  Reader(profile, capture).read();
  const RuntimeProfile* runtime = profile_of(capture.process());
  if (runtime) runtime->name_packages(profile.calls);
  profile.has_collector |= !runtime || !runtime->is_fallback;
  if (++profile.captures > 1) profile.rss.clear();
  std::stable_sort(profile.rss.begin(), profile.rss.end(),
                   [](const auto& a, const auto& b) { return a.time_us < b.time_us; });
}

}  // namespace pagescope
