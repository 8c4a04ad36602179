// The functions that the fork, the preload shim and the PageScope package call.
#include <cstdlib>

#include "julia/adapter.h"
#include "julia/attached_thread.h"
#include "julia/lifecycle.h"
#include "julia/page_profile.h"
#include "recorder/host/subprocess.h"
#include "recorder/session/output_path.h"
#include "recorder/session/requests.h"
#include "recorder/session/session.h"

#define PAGESCOPE_API extern "C" __attribute__((visibility("default")))

using namespace pagescope::gc;
using namespace pagescope::gc::julia;

namespace {

// The package passes this, and frees `text` with free().
struct Reply {
  char* text;
  size_t length;
  bool failed;
};

// The reply is what `work` returns, or why it failed.
template <class Work>
void answer(Reply* reply, Work work) noexcept {
  const auto set = [&](std::string_view text, bool failed) {
    auto* copy = static_cast<char*>(malloc(text.size() + 1));
    *reply = {copy, copy ? text.copy(copy, text.size()) : 0, failed || !copy};
  };
  guarded([&] { set(work(), false); }, [&](const char* reason) { set(reason, true); });
}

}  // namespace

// Runs before Julia starts.
PAGESCOPE_API void pagescope_julia_boot(int argc, char** argv, int is_fork) {
  guarded(
      [&] {
        if (is_fork) serve_built_in_page_profile();
        enable_when_julia_is_up(argc, argv);
      },
      say_profiling_is_off);
}

PAGESCOPE_API void pagescope_julia_read_environment() { enable_from_environment(); }

PAGESCOPE_API void pagescope_julia_snapshot(Reply* reply, const char* path, int holders) {
  answer(reply, [&] {
    snapshot_to(path, adapter(), Trigger::api, holders != 0);
    return std::string();
  });
}

// `words` are settings: name, value, name, value.
PAGESCOPE_API void pagescope_julia_enable(Reply* reply, char** words, int count) {
  answer(reply, [&] {
    pagescope::Settings settings;
    for (int i = 0; i + 1 < count; i += 2) settings.set(words[i], words[i + 1]);
    enable(settings, false);
    return expand_path(settings.out);
  });
}

// Samples time until the next snapshot to `path`.
PAGESCOPE_API void pagescope_julia_sample_time(Reply* reply, const char* path, const char* mode,
                                               const char* interval) {
  answer(reply, [&] {
    sample_time_to(path, adapter(), pagescope::parse_time_settings(mode, interval));
    return std::string();
  });
}

// Writes a capture that another process made.
PAGESCOPE_API void pagescope_julia_save(Reply* reply, const char* path, const char* bytes,
                                        size_t size) {
  answer(reply, [&] {
    CaptureFile(path, Publish::when_whole).close({bytes, size});
    return std::string();
  });
}

PAGESCOPE_API void pagescope_julia_attach(const char* const* words, int count) {
  ask_attached_thread(words, count);
}

PAGESCOPE_API void pagescope_julia_disable() { Session::stop(); }

PAGESCOPE_API int pagescope_julia_is_enabled() { return Session::current() != nullptr; }

PAGESCOPE_API void pagescope_julia_page_profile(Reply* reply) { answer(reply, page_profile_json); }

PAGESCOPE_API void pagescope_julia_command(Reply* reply, char** words, int count) {
  answer(reply, [&] { return run_pagescope({words, words + count}); });
}
