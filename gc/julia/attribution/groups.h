// Which of Julia's roots are alike: modules with one name but for a number, tasks that run one
// function and are in one state, and methods that one line defined.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "julia/layout/runtime.h"
#include "recorder/tracing/root.h"

namespace pagescope::gc::julia {

struct Members {
  Group group;
  std::vector<Address> objects;
  std::string name{};  // of each of them, for tasks
};

struct Groups {
  // `live` has every module, task, Channel, Timer, method and specialization outside the images.
  Groups(const Runtime& julia, const std::deque<Address>& live, Address main_task);

  std::map<std::string, Members> modules;  // by without_numbers() of their name; each has several
  std::vector<Members> tasks;              // all but the main one
  // Only groups with hundreds of members. A group of specializations lists no objects.
  std::vector<Members> methods;
};

bool has_finished(const Runtime& julia, Address task);

}  // namespace pagescope::gc::julia
