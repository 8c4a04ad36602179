#include "recorder/session.h"

#include <mutex>

#include "recorder/output_path.h"

namespace pagescope::gc {
namespace {

struct Registry {
  std::mutex switching;  // one start or stop at a time
  std::shared_ptr<Session> session;
};

// Never destroyed: other threads may still collect while the process exits.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

}  // namespace

std::shared_ptr<Session> Session::current() { return std::atomic_load(&registry().session); }

void Session::start(const Settings& settings, const RuntimeName& runtime, bool from_environment) {
  const std::lock_guard lock(registry().switching);
  std::atomic_store(&registry().session, {});
  auto session = std::make_shared<Session>();
  session->settings = settings;
  session->capture = open_capture(settings.out, runtime, from_environment);
  std::atomic_store(&registry().session, session);
}

void Session::stop() {
  const std::lock_guard lock(registry().switching);
  std::atomic_store(&registry().session, {});
}

void Session::fail(const char* reason) noexcept {
  std::shared_ptr<Session> expected = current();
  if (expected.get() != this ||
      !std::atomic_compare_exchange_strong(&registry().session, &expected, {}))
    return;
  say_profiling_is_off(reason);
}

}  // namespace pagescope::gc
