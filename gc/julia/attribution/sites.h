// Samples allocations through the hook that Julia keeps for Profile.Allocs, and finds them again.
#pragma once

#include <memory>
#include <optional>

#include "julia/heap/heap_walk.h"
#include "recorder/sampling/site_chunks.h"

namespace pagescope::gc::julia {

// Samples into `table` until this is called with another; null stops it. Call it from a Julia
// thread.
void sample_into(const Runtime& julia, std::shared_ptr<SiteTable> table);

// The rest are for the sweep hook.
bool is_sampling();

// Must run in every pass of every collection, before the dead are swept and their slots reused.
void follow_samples(const Runtime& julia);

class JuliaSamples final : public SampleLocator {
 public:
  // `walk` is null outside a snapshot.
  JuliaSamples(const Runtime& julia, HeapWalk* walk) : julia_(julia), walk_(walk) {}
  void locate(SampleLog& log, const Found& found) override;
  std::string type_name(const Sample& /*sample*/, const Placement& place) override {
    return julia::type_name(julia_, place.type, Spelling::usual);
  }

 private:
  const Runtime& julia_;
  HeapWalk* const walk_;
};

}  // namespace pagescope::gc::julia
