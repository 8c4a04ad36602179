#include "recorder/session/serving_thread.h"

#include <pthread.h>

#include <condition_variable>
#include <mutex>

#include "recorder/host/own_thread.h"
#include "recorder/session/session.h"

namespace pagescope::gc {
namespace {

struct Requests {
  std::mutex mutex;  // never held across a call into the runtime
  std::condition_variable changed;
  bool is_asked = false, is_busy = false, is_stopped = false;
};
Requests& requests = *new Requests;  // never destroyed: the thread waits on it until the very end

void serve_requests() noexcept {
  pthread_setname_np(pthread_self(), "pagescope");
  std::unique_lock lock(requests.mutex);
  while (true) {
    requests.changed.wait(lock, [] { return !requests.is_stopped && requests.is_asked; });
    requests.is_asked = false;
    requests.is_busy = true;
    lock.unlock();
    if (const auto session = Session::current()) session->serve();
    lock.lock();
    requests.is_busy = false;
    requests.changed.notify_all();
  }
}

}  // namespace

void start_serving_thread() {
  static bool is_started = false;
  if (!is_started) start_own_thread(serve_requests);
  is_started = true;
}

void wake_serving_thread() {
  const std::lock_guard lock(requests.mutex);
  requests.is_asked = true;
  requests.changed.notify_all();
}

void stop_serving_thread() {
  std::unique_lock lock(requests.mutex);
  requests.is_stopped = true;
  requests.changed.wait(lock, [] { return !requests.is_busy; });
}

}  // namespace pagescope::gc
