#include "recorder/session.h"

#include <mutex>

#include "recorder/output_path.h"
#include "recorder/process_memory.h"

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

std::shared_ptr<Session> Session::start(const Settings& settings, const RuntimeName& runtime,
                                        bool from_environment) {
  const std::lock_guard lock(registry().switching);
  std::atomic_store(&registry().session, {});
  auto session = std::make_shared<Session>();
  session->settings = settings;
  session->capture = open_capture(settings.out, runtime, from_environment);
  if (settings.sites) session->sites = std::make_shared<SiteTable>(settings.sites);
  std::atomic_store(&registry().session, session);
  return session;
}

const char* Session::trigger_for_collection() {
  const std::lock_guard lock(mutex_);
  rss_at_collection_ = resident_bytes().value_or(0);
  if (settings.at.peak && peak_.wants(rss_at_collection_, capture->elapsed_us())) return "peak";
  return settings.at.gc ? "gc" : nullptr;
}

void Session::note_snapshot(std::string_view trigger, std::chrono::microseconds cost) {
  const std::lock_guard lock(mutex_);
  if (trigger == "peak") peak_.taken(rss_at_collection_, capture->elapsed_us(), cost.count());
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
