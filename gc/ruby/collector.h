// Our place in CRuby's collector: a tracepoint between marking and sweeping.
#pragma once

#include "recorder/snapshot_request.h"

namespace pagescope::gc::ruby {

struct Request : SnapshotRequest {
  bool compaction = false;  // forecast it
};

// Runs a full collection and writes an exact snapshot of it.
void take_snapshot(Request request);
// Puts the tracepoints in place, or takes them away, as the current session needs.
void follow_session();

}  // namespace pagescope::gc::ruby
