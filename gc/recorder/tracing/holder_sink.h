// Where a trace's findings go.
#pragma once

#include "format/attribution.h"
#include "recorder/tracing/held_samples.h"
#include "recorder/tracing/owned_bytes.h"

namespace pagescope::gc {

class HolderSink {
 public:
  // Holders are numbered from 0, and branches from 1, in the order in which they are added.
  virtual void add(const format::Holder& holder) = 0;
  virtual void add(const format::Held& held) = 0;
  // A sentence about detail that was dropped. It may come more than once.
  virtual void omit(const char* sentence) = 0;

  // The rest is for retained sizes, which take a second pass over the objects.
  virtual bool wants_tree() const { return false; }
  virtual void add_to_tree(format::Branch&& /*branch*/) {}
  virtual void add_to_tree(format::Sharers&& /*sharers*/) {}
  virtual void add_to_tree(format::Sign&& /*sign*/) {}
  virtual void add_to_tree(format::HeldSample /*sample*/) {}

  // What objects keep outside their heap, and those that were sampled. Either may be null.
  virtual OwnedBytes* owned() { return nullptr; }
  virtual const HeldSamples* samples() { return nullptr; }

 protected:
  ~HolderSink() = default;
};

}  // namespace pagescope::gc
