#include "recorder/session/attach.h"

#include <fcntl.h>

#include "base/quantities.h"
#include "recorder/session/requests.h"
#include "recorder/session/session.h"

namespace pagescope::gc {

void serve_attach(const char* const* words, int count,
                  const std::function<Adapter&(const std::optional<Settings>&)>& prepare) noexcept {
  guarded(
      [&] {
        std::optional<Settings> settings;
        if (count > 2) settings.emplace();
        const bool is_timed = count > 3 && std::string_view(words[2]) == "lifetime";
        for (int i = is_timed ? 4 : 2; i + 1 < count; i += 2) settings->set(words[i], words[i + 1]);
        if (std::optional<TimeSettings> time =
                is_timed ? settings->time_settings() : std::nullopt) {
          time->lifetime = parse_duration(words[3]);
          return sample_time_to(words[0], prepare(std::nullopt), *time);
        }
        if (settings && Session::current())
          throw Error("it is being profiled already, so leave out --at");
        snapshot_to(words[0], prepare(settings), Trigger::attach, words[1][0] == '1');
      },
      [&](const char* reason) { tell_snap_of_failure(words[0], reason); });
}

void tell_snap_of_failure(const char* path, const char* reason) noexcept {
  guarded(
      [&] {
        const Descriptor file(open((std::string(path) + ".error").c_str(),
                                   O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
        const bool has_given_up = !file && errno == ENOENT;  // and has removed its folder
        if (!has_given_up && (!file || write_all(file.get(), reason))) say(reason);
      },
      say);
}

}  // namespace pagescope::gc
