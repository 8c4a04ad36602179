#include "julia/adapter.h"

#include "julia/attribution/backtrace.h"
#include "julia/attribution/time_stacks.h"
#include "julia/collector.h"
#include "julia/deferred_interrupt.h"
#include "julia/heap/memory_ledger.h"
#include "julia/layout/library.h"
#include "julia/lifecycle.h"
#include "julia/safepoint.h"
#include "malloc/survey.h"

namespace pagescope::gc::julia {
namespace {

class JuliaAdapter final : public Adapter {
 public:
  explicit JuliaAdapter(Spelling spelling) : spelling_(spelling) {}

  RuntimeName name() const override {
    return {"julia", reinterpret_cast<const char* (*)()>(exported("jl_ver_string"))()};
  }
  void pause(const std::shared_ptr<Recording>& recording) override {
    collect_for(recording, spelling_);
  }
  void request_safepoint() override { julia::request_safepoint(); }
  void sketch_memory(Ledger& ledger) override { sketch_runtime_memory(attach(), ledger); }

  ResolveFrames frame_resolver() override {
    return [](const auto& names, const auto& locations) {
      // Julia keeps the debug information that it reads for us. That is our cost, not the
      // program's.
      const uint64_t before = malloc_bytes_in_use().value_or(0);
      std::vector<FramesAt> frames = frames_at(attach(), names, locations);
      if (const uint64_t after = malloc_bytes_in_use().value_or(0); after > before) {
        budget::borrowed += after - before;
        budget::take(after - before);
      }
      return frames;
    };
  }

  StackReader& stack_reader(TimeMode /*mode*/) override {
    hook_exit();
    return time_stacks(attach());
  }

  void while_blocked(const std::function<void()>& wait) override {
    const auto enter = reinterpret_cast<int8_t (*)()>(exported("jl_gc_safe_enter"));
    const auto leave = reinterpret_cast<void (*)(int8_t)>(exported("jl_gc_safe_leave"));
    const DeferredInterrupt deferred(attach());
    const int8_t state = enter();
    wait();
    leave(state);
  }

 private:
  const Spelling spelling_;
};

}  // namespace

Adapter& adapter(Spelling spelling) {
  static JuliaAdapter usual(Spelling::usual), built_in(Spelling::built_in);
  return spelling == Spelling::usual ? usual : built_in;
}

}  // namespace pagescope::gc::julia
