#include "ruby/attribution/threads.h"

#include <array>

#include "recorder/host/loaded_files.h"
#include "recorder/ledger/own_address_space.h"
#include "ruby/attribution/backtrace.h"
#include "ruby/attribution/sites.h"

namespace pagescope::gc::ruby {
namespace {

using Getter = Value (*)(Value thread);
Getter keys_of = nullptr, is_alive = nullptr;

// Whether the call is a push, which waits only if a SizedQueue is full.
bool waits_for_room(const format::Frame& call) {
  return call.function.rfind("Thread::SizedQueue#", 0) == 0
             ? call.function.find("pop") == std::string::npos
             : call.file == "<internal:thread_sync>" && call.function == "push";
}

// To call the method itself would let Ruby switch threads. The third word of a method's entry is
// its definition, which for one in C is: its kind, its function, a caller, its arity and its name.
Getter function_of(Value method, const char* expected_name) {
  constexpr Value kInC = 1;
  Getter found = nullptr;
  for_each_child(method, [&](Value entry) {
    if (!vm.is_imemo(entry, "ment")) return;
    const auto words = OwnAddressSpace().read<std::array<Value, 5>>(word_of(entry, 2));
    if (!words) return;
    const auto [kind, function, caller, arity, name] = *words;
    const Range ruby = loaded_file_at(reinterpret_cast<uint64_t>(rb_gc)).extent;
    if ((kind & 0xf) == kInC && ruby.contains(function) && ruby.contains(caller) &&
        static_cast<uint32_t>(arity) == 0 && name == rb_intern(expected_name))
      found = reinterpret_cast<Getter>(function);
  });
  return found;
}

}  // namespace

void learn_threads(Value keys, Value alive) {
  keys_of = function_of(keys, "keys");
  is_alive = function_of(alive, "alive?");
}

void for_each_thread_local(Value thread, const std::function<void(Id, Value)>& visit) {
  if (!keys_of || is_sampling_forbidden()) return;  // another Ractor may be changing them
  const Value keys = keys_of(thread);
  for (long i = 0; vm.is_truthy(rb_ary_entry(keys, i)); ++i) {
    const Id key = rb_sym2id(rb_ary_entry(keys, i));
    if (const Value value = rb_thread_local_aref(thread, key); vm.is_object(value))
      visit(key, value);
  }
}

bool has_finished(Value thread) {
  return is_alive && thread != rb_thread_main() && !vm.is_truthy(is_alive(thread));
}

std::optional<Group> whereabouts_of(Value thread) {
  constexpr int kMostFrames = 24;
  if (!rb_profile_thread_frames || is_sampling_forbidden() || has_finished(thread))
    return std::nullopt;
  std::array<Value, kMostFrames> frames{};
  std::array<int, kMostFrames> lines{};
  const int depth = rb_profile_thread_frames(thread, 0, kMostFrames, frames.data(), lines.data());
  if (depth <= 0) return std::nullopt;
  const format::Frame call = describe_frame(frames[0], lines[0]);
  const bool is_blocked = waits_for_room(call);
  Group group{is_blocked ? ", blocked in SizedQueue#push" : ", in " + call.function, 1,
              is_blocked ? format::branch_kind::kBlocked : format::branch_kind::kThreads};
  for (int i = 0; i < depth && !group.site; ++i)
    if (format::Frame frame = describe_frame(frames[i], lines[i]); frame.is_user_code)
      group.site = std::move(frame);
  if (group.site) group.label += " at " + place_of(*group.site);
  return group;
}

}  // namespace pagescope::gc::ruby
