// Which snapshot to report, and what to warn its reader of.
#include <fmt/core.h>

#include "base/error.h"
#include "capture/capture.h"
#include "capture/left_out.h"
#include "format/trigger.h"

namespace pagescope {

using format::ChunkKind;

namespace {

void add_latest(const Events<format::Notice>& notices, std::vector<std::string>& warnings) {
  constexpr size_t kMostNotices = 3;
  if (notices.damage) warnings.push_back(*notices.damage);
  const size_t count = notices.records.size();
  const size_t earlier = count > kMostNotices ? count - kMostNotices : 0;
  for (size_t i = earlier; i < count; ++i) warnings.push_back(notices.records[i].text);
  if (earlier)
    warnings.push_back(
        fmt::format("the capture has {} earlier notice{} too", earlier, earlier == 1 ? "" : "s"));
}

bool has_holders(const SnapshotEntry& entry) {
  return std::any_of(entry.chunks.begin(), entry.chunks.end(),
                     [](const Chunk& chunk) { return chunk.header.kind == ChunkKind::holders; });
}

Bytes live_bytes_in(const format::Commit& commit) {
  Bytes live = 0;
  for (const format::Amount& part : commit.ledger.value_or(format::Ledger{}).parts)
    if (part.key == format::part::kLive || part.key == format::part::kLarge) live += part.value;
  return live;
}

std::string describe_failure(const format::Ending& failure) {
  return fmt::format("recording stopped {:.1f} s in, because the profiler failed: {}",
                     static_cast<double>(failure.time_us) / 1e6, failure.reason);
}

}  // namespace

std::optional<size_t> Capture::last_peak_up_to(size_t index) const {
  for (++index; index-- > 0;)
    if (trigger_of(snapshots_.at(index).commit) == format::Trigger::peak && !snapshot(index).damage)
      return index;
  return std::nullopt;
}

// By the time of an error, unwinding may have let go of what filled the heap.
std::optional<size_t> Capture::choose_before_death() const {
  std::vector<size_t> traced;
  Bytes most_live = 0;
  for (size_t index = 0; index < snapshots_.size(); ++index) {
    if (snapshot(index).damage || !has_holders(snapshot(index))) continue;
    traced.push_back(index);
    most_live = std::max(most_live, live_bytes_in(snapshot(index).commit));
  }
  for (auto index = traced.rbegin(); index != traced.rend(); ++index)
    if (death_->kind == format::Ending::kKilled ||
        live_bytes_in(snapshot(*index).commit) >= most_live - most_live / 10)
      return *index;
  return last_peak_up_to(snapshots_.size() - 1);
}

size_t Capture::choose(std::optional<size_t> wanted) const {
  if (snapshots_.empty()) {
    if (failure_) throw Error(path() + " has no snapshot: " + describe_failure(*failure_));
    if (death_) throw Error(path() + " has no snapshot: the program ran out of memory too soon");
    if (is_still_recording_) throw Error(*bad_ending_ + ", and has no snapshot yet");
    if (bad_ending_) throw Damaged(*bad_ending_ + "; it has no complete snapshot");
    throw Error(path() + " has no snapshot: profiling ended before one was taken");
  }
  const size_t last = snapshots_.size() - 1;
  if (wanted && *wanted > last)
    throw Error(fmt::format("{} has no snapshot {}; choose from 0 to {}", path(), *wanted, last));
  if (wanted) return *wanted;
  if (const auto telling = death_ ? choose_before_death() : std::nullopt) return *telling;
  std::optional<size_t> last_inexact;
  for (size_t index = snapshots_.size(); index-- > 0;) {
    if (snapshot(index).damage) continue;
    if (snapshot(index).commit.exact) return index;
    if (!last_inexact) last_inexact = index;
  }
  return last_inexact.value_or(last);
}

size_t Capture::choose_peak() const {
  size_t highest = choose();
  if (const auto peak = last_peak_up_to(snapshots_.size() - 1)) return *peak;
  for (size_t index = snapshots_.size(); index-- > 0;) {
    const SnapshotEntry& entry = snapshot(index);
    if (!entry.damage && entry.commit.rss > snapshot(highest).commit.rss) highest = index;
  }
  return highest;
}

std::vector<std::string> Capture::warnings(std::optional<size_t> chosen) const {
  std::vector<std::string> warnings;
  for (size_t index = 0; index < snapshots_.size(); ++index)
    if (const auto& damage = snapshots_[index].damage)
      warnings.push_back(describe_damage(index, *damage));
  const bool is_explained = (death_ || failure_) && end_of_contents_ == file_.size();
  if (bad_ending_ && !is_explained) warnings.push_back(*bad_ending_);
  if (failure_) warnings.push_back(describe_failure(*failure_));
  if (chosen)
    for (std::string& warning : warnings)
      warning += fmt::format("; reporting snapshot {}", *chosen);
  if (const auto damage = damage_to_early_ledgers()) warnings.push_back(*damage);
  add_latest(notices(), warnings);
  const auto add = [&](const std::vector<std::string>& more) {
    warnings.insert(warnings.end(), more.begin(), more.end());
  };
  if (chosen) add(snapshot(*chosen).commit.omissions);
  add(describe_left_out(other_processes()));
  return warnings;
}

}  // namespace pagescope
