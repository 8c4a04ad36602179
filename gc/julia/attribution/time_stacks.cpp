#include "julia/attribution/time_stacks.h"

#include "julia/attribution/backtrace.h"

namespace pagescope::gc::julia {
namespace {

class JuliaStacks final : public StackReader {
 public:
  explicit JuliaStacks(const Runtime& julia)
      : julia_(julia), code_generator_(loaded_file_named("/libjulia-codegen").extent) {}

  // What the collector or the compiler calls is left out, so their time goes to the line that set
  // them off.
  void read_running(StackReading& stack) noexcept override {
    const auto& symbol = julia_.symbol;
    Unwinder& unwinder = stack.unwinder;
    bool is_labelled = false;
    do {
      const Address call = unwinder.call();
      if (symbol.interpreter.contains(call) || (symbol.top_level.contains(call) && !stack.depth))
        stack.push(top_level_location(julia_, *stack.names));
      if (symbol.interpreter.contains(call) || symbol.top_level.contains(call)) return;
      if (const Activity work = work_of(stack); work != Activity::running) {
        stack.depth = 0;
        if (!std::exchange(is_labelled, true)) stack.activity = work;
      } else if (!symbol.internals.contains(call)) {
        stack.push_call();
      }
    } while (unwinder.next());
  }

  bool is_program_file(const std::string& path) const override { return is_image(path); }

  std::vector<FramesAt> frames_at(const FrameNames& names,
                                  const std::vector<uint64_t>& locations) override {
    return julia::frames_at(julia_, names, locations);
  }

 private:
  Activity work_of(const StackReading& stack) const noexcept {
    const auto is_in = [&](const auto& functions) {
      const Address function = stack.unwinder.function();
      return function && std::count(functions.begin(), functions.end(), function);
    };
    if (is_in(julia_.symbol.collector_calls) ||
        (stack.context && is_in(julia_.symbol.collector_threads)))
      return Activity::collector;
    return is_in(julia_.symbol.compiler_calls) || code_generator_.contains(stack.unwinder.call())
               ? Activity::compiler
               : Activity::running;
  }

  const Runtime& julia_;
  const Range code_generator_;
};

}  // namespace

StackReader& time_stacks(const Runtime& julia) {
  static auto& stacks = *new JuliaStacks(julia);
  return stacks;
}

}  // namespace pagescope::gc::julia
