// An input is the Java agent's options, and also the value of each setting in turn.
#include "base/settings.h"

#include <stdexcept>

#include "fuzz/targets.h"
#include "hotspot/options.h"
#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

void check_ranges(const Settings& settings) {
  bool in_range = settings.budget > 0 && settings.budget <= 1 && settings.max_size >= 64U << 10 &&
                  settings.max_size <= uint64_t{1} << 60 && settings.sites <= UINT32_MAX;
  if (settings.at.every) in_range &= *settings.at.every >= std::chrono::milliseconds(1);
  for (const RssLevel& level : settings.at.rss)
    in_range &= level.share_of_limit >= 0 && level.share_of_limit <= 1;
  if (!in_range) throw std::logic_error("a setting was accepted outside its range");
}

template <class Parse>
void attempt(Parse&& parse) try {
  check_ranges(parse());
} catch (const Error& failure) {
  if (!*failure.what()) throw;
}

}  // namespace
}  // namespace pagescope::gc

int fuzz_settings(const uint8_t* data, size_t size) {
  using namespace pagescope::gc;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  hotspot::snapshot_path(text);
  attempt([&] { return hotspot::parse_options(text, std::nullopt).settings; });
  for (const char* name : {"at", "holders", "sites", "budget", "max_size"}) {
    attempt([&] {
      pagescope::Settings settings;
      settings.set(name, text);
      return settings;
    });
  }
  return 0;
}
