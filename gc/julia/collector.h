// Our place in Julia's collector: it calls us as it marks and as it starts to sweep.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "julia/type_names.h"
#include "recorder/capture.h"

namespace pagescope::gc::julia {

// Checks the layout and hooks the collector, the first time. Throws if that failed.
const Runtime& attach();
RuntimeName runtime_name();

struct Request {
  std::shared_ptr<Capture> capture;
  std::string trigger;
  Spelling spelling = Spelling::usual;
  // How long to wait for other threads to reach a safepoint. Without it, as long as GC.gc() would.
  std::optional<std::chrono::milliseconds> patience;
};

// Runs a full collection and writes an exact snapshot of it. Call it from a Julia thread.
void take_snapshot(const Request& request);

}  // namespace pagescope::gc::julia
