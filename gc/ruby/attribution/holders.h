// Traces from named roots. Ruby forbids that during a collection, so it runs right after one.
#pragma once

#include <functional>

#include "recorder/tracing/holder_sink.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {

using NameOf = std::function<pagescope_name(Value object)>;

// Counts the objects that `marked` says to, and no others. Call it inside a NoCollection.
// `may_be_unswept` is for when dead objects may still be in their slots.
void trace_holders(Marked& marked, const NameOf& name_of, HolderSink& sink, bool may_be_unswept);

// Call it after trace_holders().
bool has_holder(Marked& marked, Value object);

}  // namespace pagescope::gc::ruby
