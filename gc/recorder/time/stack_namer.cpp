#include "recorder/time/stack_namer.h"

#include <pthread.h>

#include "base/proc.h"
#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kLook{500};
// Naming takes at most one part in this many of the time. It may take more while RSS grows fast,
// since a process that is killed loses the stacks that have no names yet.
constexpr int kUsualParts = 200, kPartsWhileGrowing = 10;

}  // namespace

StackNamer::StackNamer(CaptureWriter& capture, StackReader& reader, const CodeFiles& files,
                       std::shared_ptr<Generation> first)
    : capture_(capture), reader_(reader), files_(files), newest_(std::move(first)), thread_([this] {
        run();
      }) {}

StackNamer::~StackNamer() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

bool StackNamer::has_caught_up() {
  const std::lock_guard lock(mutex_);
  return !retired_;
}

void StackNamer::follow(std::shared_ptr<Generation> next) {
  const std::lock_guard lock(mutex_);
  retired_ = std::exchange(newest_, std::move(next));
  changed_.notify_all();
}

void StackNamer::name_until_closed() {
  Clock::time_point named = Clock::now();
  Clock::duration cost{};
  uint64_t rss_when_named = 0;
  for (bool is_last = false; !is_last;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kLook, [&] { return is_closing_ || retired_; });
    const std::shared_ptr<Generation> next = retired_ ? retired_ : newest_;
    const bool is_final = retired_ || is_closing_;
    is_last = is_closing_ && !retired_;
    lock.unlock();

    const uint64_t rss = resident_bytes().value_or(0);
    const int parts = rss > rss_when_named + rss_when_named / 4 ? kPartsWhileGrowing : kUsualParts;
    const Clock::time_point start = Clock::now();
    if (next->has_unwritten_stacks() && (is_final || start - named >= cost * parts)) {
      next->write_stacks(capture_, reader_, files_);
      named = Clock::now();
      cost = named - start;
      rss_when_named = rss;
    }
    lock.lock();
    if (is_final && retired_ == next) retired_ = nullptr;
  }
}

void StackNamer::run() noexcept {
  pthread_setname_np(pthread_self(), "pagescope-names");
  guarded([&] { name_until_closed(); },
          [&](const char* reason) {
            guarded([&] { capture_.note(std::string("later samples have no names: ") + reason); },
                    [](const char* /*the capture has failed, and has said why*/) {});
          });
  reader_.leave_thread();
}

}  // namespace pagescope::gc
