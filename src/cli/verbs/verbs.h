// Each verb is defined in a file of its own, and listed in main.cpp.
#pragma once

#include "cli/arguments.h"

namespace pagescope::cli {

constexpr int kExitDone = 0;
constexpr int kExitFoundFault = 1;
constexpr int kExitBadInput = 2;

struct Verb {
  const char* name;
  const char* summary;
  const char* examples;              // those that suit every runtime
  int (*run)(Arguments& arguments);  // returns the exit status, or throws Error
};

// Its own examples, then those of each runtime.
std::string examples_of(const Verb& verb);

extern const Verb kRun;
extern const Verb kReport;
extern const Verb kDiff;
extern const Verb kCheck;
extern const Verb kMap;
extern const Verb kExport;
extern const Verb kWatch;
extern const Verb kSnap;
extern const Verb kVerify;
extern const Verb kDoctor;

}  // namespace pagescope::cli
