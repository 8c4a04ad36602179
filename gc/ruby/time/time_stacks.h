// Ruby's stacks, for samples of time. They are read where the signal strikes. A postponed job would
// run only at Ruby's next check for interrupts, by when a C method has returned.
#pragma once

#include "recorder/time/stack_reader.h"

namespace pagescope::gc::ruby {

// With the VM's lock held.
StackReader& time_stacks(TimeMode mode);

}  // namespace pagescope::gc::ruby
