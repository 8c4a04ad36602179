// Our place in CRuby's collector: a tracepoint between marking and sweeping.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "format/compaction.h"
#include "recorder/capture.h"

namespace pagescope::gc::ruby {

struct Request {
  std::shared_ptr<Capture> capture;
  std::string trigger;
  bool holders = false;
  std::optional<format::Compaction> compaction = std::nullopt;
};

// Runs a full collection and writes an exact snapshot of it.
void take_snapshot(Request request);
// Puts the tracepoint in place, or takes it away, as the current session needs.
void follow_session();

}  // namespace pagescope::gc::ruby
