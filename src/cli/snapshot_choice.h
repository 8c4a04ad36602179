// The `--snapshot` option, which several verbs take.
#pragma once

#include <charconv>
#include <string>

#include "base/error.h"
#include "capture/capture.h"
#include "cli/arguments.h"

namespace pagescope::cli {

inline void add_snapshot_option(Arguments& arguments, std::string& choice) {
  arguments.optional("--snapshot", "N", choice,
                     "A snapshot's number from 0, or `peak` (default: the last exact one)");
}

// `choice` is empty for the default.
inline size_t choose_snapshot(const Capture& capture, const std::string& choice) {
  if (choice.empty()) return capture.choose();
  if (choice == "peak") return capture.choose_peak();
  size_t index = 0;
  const auto [end, error] = std::from_chars(choice.data(), choice.data() + choice.size(), index);
  if (error != std::errc() || end != choice.data() + choice.size())
    throw Error("--snapshot takes a whole number from 0 up, or `peak`, not '" + choice + "'");
  return capture.choose(index);
}

}  // namespace pagescope::cli
