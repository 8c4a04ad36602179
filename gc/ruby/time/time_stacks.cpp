#include "ruby/time/time_stacks.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "recorder/host/fault_guard.h"
#include "recorder/host/local_symbols.h"
#include "recorder/memory/hash.h"
#include "ruby/attribution/backtrace.h"
#include "ruby/attribution/sites.h"
#include "ruby/layout/vm.h"
#include "ruby/time/waiting_threads.h"

namespace pagescope::gc::ruby {
namespace {

// The parser and the compilers do not call Ruby code, so they are near the innermost frame.
constexpr int kMostCompilerFrames = 96;

constexpr unsigned kRecentBits = 5;

struct RubyFrames {
  std::array<Value, kDeepestStack> frames;
  std::array<int, kDeepestStack> lines;
  MethodName method_name;
  const WaitingThread* waiting;
  bool is_in_users_method;  // its innermost frame is Ruby code, and not built in
};

void push_ruby_frames(void* argument) noexcept {
  StackReading& stack = *static_cast<StackReading*>(argument);
  RubyFrames& ruby = stack.spare<RubyFrames>();
  const int depth =
      ruby.waiting ? ruby.waiting->read_frames(kDeepestStack, ruby.frames.data(), ruby.lines.data())
                   : rb_profile_frames(0, kDeepestStack, ruby.frames.data(), ruby.lines.data());
  // With a second Ractor, asking for a C method's name takes a lock.
  MethodName* const method_name = is_sampling_forbidden() ? nullptr : &ruby.method_name;
  // Stacks repeat their methods. Between two samples, an address may pass to another method.
  std::array<std::pair<Value, uint64_t>, 1U << kRecentBits> recent{};
  for (int i = 0; i < depth; ++i) {
    const Value frame = ruby.frames[i];
    // Ruby aborts if it is asked about anything else.
    if (!vm.is_object(frame) || !(vm.is_bytecode(frame) || vm.is_imemo(frame, "ment"))) continue;
    auto& [known, packed] = recent[hash_of(frame, kRecentBits)];
    if (std::exchange(known, frame) != frame) packed = pack_frame(*stack.names, frame, method_name);
    stack.push(FrameNames::at_line(packed, ruby.lines[i]));
    if (i > 0) continue;
    const std::string_view file = vm.view_of(rb_profile_frame_path(frame));
    ruby.is_in_users_method = !file.empty() && file[0] != '<';
  }
}

std::vector<uint64_t> find_compilers() {
  const std::vector<std::string_view> names{
      "rb_iseq_new_with_opt",          "rb_parser_compile_file_path",
      "rb_parser_compile_string_path", "pm_parse",
      "pm_iseq_new_with_opt",          "rb_yjit_compile_iseq",
      "rb_zjit_compile_iseq"};
  std::vector<uint64_t> functions;
  for (const auto& [name, address] : find_local_symbols(reinterpret_cast<void*>(rb_gc), names))
    functions.push_back(address);
  for (const std::string_view name : names)
    if (void* exported = dlsym(RTLD_DEFAULT, std::string(name).c_str()))
      functions.push_back(reinterpret_cast<uint64_t>(exported));
  dlerror();
  return functions;
}

class RubyStacks final : public StackReader {
 public:
  void read_running(StackReading& stack) noexcept override {
    if (!ruby_native_thread_p()) return StackReader::read_running(stack);
    // Ruby is handling a stack overflow, and a second fault would end the process.
    if (sigismember(&stack.context->uc_sigmask, SIGSEGV)) return;
    if (rb_during_gc() && ruby_thread_has_gvl_p()) {
      stack.activity = Activity::collector;
    } else {
      stack.push_calls_outside(ruby_code_);
      if (is_compiling(stack.unwinder)) {
        stack.activity = Activity::compiler;
        stack.depth = 0;
      }
    }
    read_ruby(stack, stack.thread, nullptr);
  }

  void read_waiting(StackReading& stack) override {
    const std::optional<WaitingThread> thread = find_waiting_thread(stack.thread);
    if (thread) read_known(stack, *thread);
    if (!stack.depth && is_waiting_to_begin(stack.unwinder)) stack.activity = Activity::global_lock;
  }

  bool is_outdated(pid_t id, Activity read) override {
    const auto thread = rb_profile_thread_frames ? find_waiting_thread(id) : std::nullopt;
    return thread && thread->wants_lock != (read == Activity::global_lock);
  }

 private:
  static void read_known(StackReading& stack, const WaitingThread& thread) {
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
    read_ruby(stack, gettid(), &thread);
    // A thread that stopped in plain Ruby code can only be waiting for the global lock.
    if (thread.wants_lock.value_or(stack.spare<RubyFrames>().is_in_users_method))
      stack.activity = Activity::global_lock;
  }

  // A new thread has no Ruby frames until it has had the lock.
  bool is_waiting_to_begin(Unwinder& unwinder) const {
    uint64_t callee = 0;
    while (unwinder.file() && !ruby_code_.contains(unwinder.call())) {
      callee = unwinder.function();
      if (!unwinder.next()) return false;
    }
    return unwinder.file() && callee == reinterpret_cast<uint64_t>(pthread_cond_wait);
  }

  static void read_ruby(StackReading& stack, pid_t self, const WaitingThread* waiting) noexcept {
    RubyFrames& ruby = stack.spare<RubyFrames>();
    ruby.waiting = waiting;
    ruby.is_in_users_method = false;
    if (!FaultGuard::run(self, push_ruby_frames, &stack)) stack.depth = 0;
  }

  bool is_compiling(Unwinder& unwinder) const noexcept {
    for (int frames = 0; frames < kMostCompilerFrames && unwinder.file(); ++frames) {
      if (std::count(compilers_.begin(), compilers_.end(), unwinder.function())) return true;
      if (!unwinder.next()) break;
    }
    return false;
  }

  const Range ruby_code_ = loaded_file_at(reinterpret_cast<uint64_t>(rb_gc)).extent;
  const std::vector<uint64_t> compilers_ = find_compilers();
};

}  // namespace

StackReader& time_stacks(TimeMode mode) {
  static auto& stacks = *new RubyStacks;
  // Ruby's own calls for reading a stack trust it, and a signal can strike while a frame is half
  // built. A fault in them costs only that sample.
  [[maybe_unused]] static const auto* const guard = new FaultGuard;
  FaultGuard::forget_threads();
  if (mode == TimeMode::wall) follow_threads();
  return stacks;
}

}  // namespace pagescope::gc::ruby
