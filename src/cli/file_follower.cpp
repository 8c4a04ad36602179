#include "cli/file_follower.h"

#include <fmt/core.h>

#include <csignal>
#include <exception>
#include <filesystem>

#include "cli/event_loop.h"

namespace pagescope::cli {
namespace {

constexpr uint64_t kSettleMs = 50;  // a snapshot is many writes
constexpr uint64_t kIdleMs = 1000;

class Follower {
 public:
  Follower(const std::string& path, const std::function<bool()>& look)
      : path_(std::filesystem::weakly_canonical(std::filesystem::absolute(path))), look_(look) {}

  void run() {
    uv_signal_init(loop_.get(), &interrupt_);
    uv_signal_start(
        &interrupt_, [](uv_signal_t* handle, int) { uv_stop(handle->loop); }, SIGINT);
    uv_timer_init(loop_.get(), &timer_);
    uv_timer_start(&timer_, on_timer, 0, kIdleMs);
    // A watch on the file itself would stay with it when another is renamed over it.
    const std::string folder = path_.parent_path();
    uv_fs_event_init(loop_.get(), &changes_);
    if (const int error = uv_fs_event_start(&changes_, on_change, folder.c_str(), 0))
      throw Error(fmt::format("cannot watch the folder {}: {}", folder, uv_strerror(error)));
    uv_run(loop_.get(), UV_RUN_DEFAULT);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static void on_change(uv_fs_event_t* handle, const char* name, int /*events*/, int /*status*/) {
    Follower& self = *static_cast<Follower*>(handle->loop->data);
    if (name && self.path_.filename() != name) return;
    if (uv_timer_get_due_in(&self.timer_) > kSettleMs)
      uv_timer_start(&self.timer_, on_timer, kSettleMs, kIdleMs);
  }

  static void on_timer(uv_timer_t* timer) {
    Follower& self = *static_cast<Follower*>(timer->loop->data);
    try {
      if (self.look_()) return;
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    uv_timer_stop(timer);
    uv_stop(timer->loop);
  }

  std::filesystem::path path_;
  const std::function<bool()>& look_;
  std::exception_ptr failure_;
  uv_signal_t interrupt_{};
  uv_timer_t timer_{};
  uv_fs_event_t changes_{};
  EventLoop loop_{this};
};

}  // namespace

void follow_file(const std::string& path, const std::function<bool()>& look) {
  Follower(path, look).run();
}

}  // namespace pagescope::cli
