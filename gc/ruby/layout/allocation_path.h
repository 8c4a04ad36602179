// Before 3.3, Ruby allocates every object the slow way while any of its collector's events has a
// hook. That doubles the cost of an allocation, though only a hook on allocations needs it.
#pragma once

#include <cstdint>
#include <functional>

namespace pagescope::gc::ruby {

class AllocationPath {
 public:
  // Finds Ruby's flag for the slow way, by seeing where `hook` sets it for these events. If it is
  // not found, allocation stays slow.
  void watch(uint32_t events, const std::function<void()>& hook);

  // Clears the flag, unless other events have hooks too. Ruby sets it anew whenever any hook comes
  // or goes. Call it during a collection, when no other thread may write the flags beside it.
  void keep_fast() const {
    if (hooks_ && hooks_->events == events_) hooks_->flags &= ~kHasHook;
  }

 private:
  // rb_objspace_t has these after two words. Only its allocator reads that flag.
  struct Hooks {
    uint32_t flags, events;
  };
  static constexpr uint64_t kHooksOffset = 16;
  static constexpr uint32_t kHasHook = 1U << 8;

  Hooks* hooks_ = nullptr;
  uint32_t events_ = 0;
};

}  // namespace pagescope::gc::ruby
