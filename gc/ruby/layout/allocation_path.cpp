#include "ruby/layout/allocation_path.h"

#include <array>
#include <string_view>
#include <vector>

#include "recorder/ledger/own_address_space.h"
#include "ruby/layout/c_api.h"

namespace pagescope::gc::ruby {

void AllocationPath::watch(uint32_t events, const std::function<void()>& hook) {
  if (hooks_ || std::string_view(ruby_version) >= "3.3" || !&ruby_current_vm_ptr) return hook();
  const OwnAddressSpace memory;
  const auto shows = [&](uint64_t address, uint32_t flag, uint32_t hooked) {
    const std::optional<Hooks> hooks = memory.read<Hooks>(address);
    return hooks && (hooks->flags & kHasHook) == flag && hooks->events == hooked;
  };
  // One of the VM's first words points to the collector's state.
  std::array<uint64_t, 256> words{};
  memory.read(ruby_current_vm_ptr, words.data(), sizeof words);
  std::vector<uint64_t> candidates;
  for (const uint64_t word : words)
    if (shows(word + kHooksOffset, 0, 0)) candidates.push_back(word + kHooksOffset);
  hook();
  events_ = events;
  for (const uint64_t address : candidates)
    if (shows(address, kHasHook, events)) hooks_ = reinterpret_cast<Hooks*>(address);
}

}  // namespace pagescope::gc::ruby
