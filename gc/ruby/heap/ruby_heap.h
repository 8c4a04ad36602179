// CRuby's heap, as the recorder sees it during one collection and just after.
#pragma once

#include <optional>

#include "recorder/adapter.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {

class RubyHeap final : public Heap {
 public:
  using Heap::Heap;

  format::HeapTraits traits() const override { return {"Ruby's heap", false, vm.page_size}; }
  void walk() override;
  std::unique_ptr<SampleLocator> sample_locator() override;
  // Call it under NoCollection if can_trace().
  bool trace(HolderSink& sink) override;

  // In place of a collection, before the walk.
  void mark_without_collecting();
  // Whether what the walk marked is still good for tracing holders.
  bool can_trace() const {
    return marked_ && rb_gc_count() == collections_ && vm.compactions() == compactions_;
  }

  bool may_be_unswept = true;

 private:
  Marked* marked() { return marked_ ? &*marked_ : nullptr; }

  TypeNames names_{out.snapshot};
  std::optional<Marked> marked_;
  size_t collections_ = 0, compactions_ = 0;
};

}  // namespace pagescope::gc::ruby
