// What Ruby's threads keep by name, and where they wait.
#pragma once

#include <functional>
#include <optional>

#include "recorder/tracing/root.h"
#include "ruby/layout/vm.h"

namespace pagescope::gc::ruby {

// The arguments are Thread#keys and Thread#alive?, unbound. If their C functions are not found,
// threads have no keys and never count as finished.
void learn_threads(Value keys, Value alive);

// Calls visit(key, value) for each Thread#[]. It runs no Ruby code, and makes one Array.
void for_each_thread_local(Value thread, const std::function<void(Id, Value)>& visit);

bool has_finished(Value thread);
// The call and line that the thread is in, as a group of one. Nothing before Ruby 3.3.
std::optional<Group> whereabouts_of(Value thread);

}  // namespace pagescope::gc::ruby
