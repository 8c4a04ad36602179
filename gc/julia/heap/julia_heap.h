// Julia's heap, as the recorder sees it during one collection.
#pragma once

#include "julia/heap/heap_walk.h"
#include "recorder/adapter.h"

namespace pagescope::gc::julia {

class JuliaHeap final : public Heap {
 public:
  JuliaHeap(const HeapOutput& output, const Runtime& julia, Spelling spelling)
      : Heap(output), julia_(julia), walk_(julia, out.snapshot, out.pages, spelling) {}

  format::HeapTraits traits() const override { return {"Julia's heap", false, julia_.page_size}; }
  void claim_memory(Ledger& ledger) override;
  void walk_first_of_two_passes();
  void walk() override;
  std::unique_ptr<SampleLocator> sample_locator() override;
  bool trace(HolderSink& sink) override;

 private:
  const Runtime& julia_;
  HeapWalk walk_;
};

}  // namespace pagescope::gc::julia
