// An adapter's side of `pagescope snap --attach`.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/settings.h"
#include "recorder/adapter.h"

namespace pagescope::gc {

// `words` are the snapshot's path, 1 or 0 for holders, and then the names and values of any
// settings to leave on. `prepare` gets those settings, and returns the adapter. A failure is
// reported to `snap`. If the first setting is `lifetime`, no snapshot is taken yet: time is
// sampled, as the other settings say.
void serve_attach(const char* const* words, int count,
                  const std::function<Adapter&(const std::optional<Settings>&)>& prepare) noexcept;

// Writes the reason to PATH.error, since `snap` cannot see the program's standard error.
void tell_snap_of_failure(const char* path, const char* reason) noexcept;

}  // namespace pagescope::gc
