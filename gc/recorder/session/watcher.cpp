#include "recorder/session/watcher.h"

#include <algorithm>

#include "base/memory_limit.h"
#include "base/proc.h"
#include "format/records.h"
#include "recorder/host/wakeups.h"

namespace pagescope::gc {
namespace {

constexpr uint64_t kSecond = 1'000'000;
constexpr uint64_t kRssPollUs = 20'000;
constexpr uint64_t kRequestPollUs = 250'000;
constexpr uint64_t kAskAgainUs = 200'000;
constexpr unsigned kMostDoublings = 4;  // of the wait after a refusal

}  // namespace

Watcher::Watcher(const Triggers& at, bool always_listens, Adapter& adapter, CaptureWriter& capture)
    : adapter_(adapter),
      capture_(capture),
      period_us_(at.every ? at.every->count() : 0),
      next_tick_us_(period_us_) {
  for (const RssLevel& level : at.rss) {
    const auto limit = static_cast<double>(memory_limit().limit);
    levels_.push_back({level.bytes + static_cast<uint64_t>(level.share_of_limit * limit)});
  }
  if (at.signal || always_listens) listener_.emplace(capture.path(), at.signal);
}

void Watcher::begin() {
  const std::lock_guard lock(mutex_);
  if (listener_ && !listener_->status.ended) listener_->listen_on_this_thread();
}

std::optional<Trigger> Watcher::fired(uint64_t now_us, uint64_t rss) {
  std::optional<Trigger> trigger;
  if (period_us_ && now_us >= next_tick_us_) {
    next_tick_us_ = now_us + std::max(period_us_, wanted_ ? kSecond : 0);
    if (!being_served_) trigger = Trigger::every;
  }
  for (Level& level : levels_) {
    if (!level.is_above && rss >= level.bytes) trigger = Trigger::rss;
    // With some slack, so that hovering at the level is one crossing.
    level.is_above = rss >= level.bytes - (level.is_above ? level.bytes / 20 : 0);
  }
  if (listener_ && listener_->was_signalled()) {
    listener_->status.obstacle =
        "the program has neither allocated nor been idle since the request, so it may be "
        "in a loop or a C call with no safepoint";
    trigger = Trigger::signal;
  }
  return trigger;
}

void Watcher::write_early_ledger(Trigger trigger) {
  Ledger ledger;
  adapter_.sketch_memory(ledger);
  ledger.freeze();
  capture_.add_record(
      format::ChunkKind::early_ledger,
      format::encode(format::EarlyLedger{format::name_of(trigger), capture_.elapsed_us(),
                                         ledger.finish_without_pages()}));
}

std::chrono::microseconds Watcher::look() {
  const uint64_t rss = levels_.empty() ? 0 : resident_bytes().value_or(0);
  std::unique_lock lock(mutex_);
  if (const auto trigger = fired(capture_.elapsed_us(), rss)) {
    lock.unlock();
    write_early_ledger(*trigger);
    lock.lock();
    if (trigger == Trigger::signal) listener_->publish();
    const bool is_routine = trigger == Trigger::every;
    if (!wanted_ || !is_routine) wanted_ = trigger;
    if (!is_routine) ask_again_us_ = 0;
  }
  const uint64_t now_us = capture_.elapsed_us();
  uint64_t wake_us = now_us + (levels_.empty() ? kSecond : kRssPollUs);
  if (listener_ && !listener_->status.signal) wake_us = std::min(wake_us, now_us + kRequestPollUs);
  if (period_us_) wake_us = std::min(wake_us, next_tick_us_);
  const bool should_ask = wanted_ && !being_served_ && now_us >= ask_again_us_;
  if (should_ask) {
    is_due_ = true;
    ask_again_us_ = now_us + kAskAgainUs;
  }
  if (wanted_ && !being_served_) wake_us = std::min(wake_us, ask_again_us_);
  lock.unlock();
  if (should_ask) adapter_.request_safepoint();
  return std::chrono::microseconds(std::max(wake_us, now_us) - now_us);
}

std::optional<Trigger> Watcher::take_due() {
  const std::lock_guard lock(mutex_);
  if (!is_due_.exchange(false)) return std::nullopt;
  requests_being_served_ = listener_ ? listener_->status.requests : 0;
  served_from_us_ = capture_.elapsed_us();
  return being_served_ = std::exchange(wanted_, std::nullopt);
}

uint64_t Watcher::served() {
  const std::lock_guard lock(mutex_);
  const uint64_t now_us = capture_.elapsed_us();
  being_served_ = std::nullopt;
  refusals_ = 0;
  ask_again_us_ = 0;
  // However short the period, the program gets at least half of the time.
  next_tick_us_ = std::max(next_tick_us_, now_us + (now_us - served_from_us_));
  watcher_wakeups.wake();
  return requests_being_served_;
}

void Watcher::answer(uint64_t requests) {
  const std::lock_guard lock(mutex_);
  if (!listener_ || listener_->status.served == requests) return;
  listener_->status.served = requests;
  listener_->publish();
}

void Watcher::postponed(const std::string& obstacle) {
  const std::lock_guard lock(mutex_);
  if (refusals_ == 0) capture_.note("a snapshot had to wait: " + obstacle);
  if (const auto trigger = std::exchange(being_served_, std::nullopt); !wanted_) wanted_ = trigger;
  ask_again_us_ = capture_.elapsed_us() + (kSecond / 2 << std::min(refusals_++, kMostDoublings));
  if (listener_ && listener_->status.requests > listener_->status.served) {
    listener_->status.obstacle = obstacle;
    listener_->publish();
  }
  watcher_wakeups.wake();
}

void Watcher::end(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  is_due_ = false;
  if (listener_) {
    listener_->status.ended = true;
    listener_->status.obstacle = reason;
    listener_->publish();
    listener_->close();
  }
  watcher_wakeups.wake();
}

}  // namespace pagescope::gc
