#include "ruby/heap/ruby_heap.h"

#include "ruby/attribution/holders.h"
#include "ruby/attribution/sites.h"
#include "ruby/heap/own_marking.h"

namespace pagescope::gc::ruby {

void RubyHeap::mark_without_collecting() {
  marked_.emplace().is_ours = true;
  mark_reachable(marked_->bits);
}

void RubyHeap::walk() {
  collections_ = rb_gc_count();
  compactions_ = vm.compactions();
  if (out.wants_holders && !marked_) marked_.emplace();
  walk_heap(out, names_, marked());
}

std::unique_ptr<SampleLocator> RubyHeap::sample_locator() {
  return std::make_unique<RubySamples>(&names_, marked());
}

bool RubyHeap::trace(HolderSink& sink) {
  if (!can_trace()) {
    sink.omit("holders were skipped, because Ruby collected again first");
    return false;
  }
  trace_holders(
      *marked_, [&](Value object) { return names_.of(object); }, sink, may_be_unswept);
  return true;
}

}  // namespace pagescope::gc::ruby
