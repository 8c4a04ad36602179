// Traces from named roots. Ruby forbids that during a collection, so it runs right after one.
#pragma once

#include <functional>

#include "recorder/holder_table.h"
#include "ruby/heap_walk.h"

namespace pagescope::gc::ruby {

using NameOf = std::function<pagescope_name(Value object)>;

// Counts the objects of `marked`, and no others. Call it inside a NoCollection.
void trace_holders(Marked& marked, const NameOf& name_of, HolderTable& table);

}  // namespace pagescope::gc::ruby
