// Our place in CRuby's collector: a tracepoint between marking and sweeping.
#pragma once

#include <optional>

#include "format/compaction.h"
#include "recorder/snapshot_request.h"

namespace pagescope::gc::ruby {

struct Request : SnapshotRequest {
  std::optional<format::Compaction> compaction = std::nullopt;
};

// Runs a full collection and writes an exact snapshot of it.
void take_snapshot(Request request);
// Puts the tracepoint in place, or takes it away, as the current session needs.
void follow_session();

}  // namespace pagescope::gc::ruby
