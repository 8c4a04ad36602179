#pragma once

#include <uv.h>

#include <string>

#include "base/error.h"

namespace pagescope::cli {

// Closes its handles as it ends, so declare it after them.
class EventLoop {
 public:
  explicit EventLoop(void* owner) {
    if (const int error = uv_loop_init(&loop_))
      throw Error(std::string("cannot wait for events: ") + uv_strerror(error));
    loop_.data = owner;
  }
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() {
    uv_walk(
        &loop_, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  uv_loop_t* get() { return &loop_; }

 private:
  uv_loop_t loop_{};
};

}  // namespace pagescope::cli
