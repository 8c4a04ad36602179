// PageScope::Native. Each method returns a String if it failed, and the gem raises that: a Ruby
// exception would jump over our frames. Arguments that are text come as Strings with no NUL.
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "base/quantities.h"
#include "recorder/host/subprocess.h"
#include "recorder/session/requests.h"
#include "recorder/session/session.h"
#include "recorder/time/time_sampling.h"
#include "ruby/attribution/backtrace.h"
#include "ruby/attribution/sites.h"
#include "ruby/attribution/threads.h"
#include "ruby/collector.h"
#include "ruby/heap/trial_compaction.h"
#include "ruby/layout/closures.h"
#include "ruby/snapshot_thread.h"
#include "ruby/time/time_stacks.h"
#include "ruby/time/waiting_threads.h"

namespace pagescope::gc::ruby {
namespace {

constexpr Value kTrue = 0x14;  // Qtrue in every supported version; Qfalse is 0

Value ruby_string(std::string_view text) {
  return rb_utf8_str_new(text.data(), static_cast<long>(text.size()));
}

template <class Work>
Value attempt(Work work) {
  Value failure = vm.nil;
  guarded(work, [&](const char* reason) { failure = ruby_string(reason); });
  return failure;
}

// Whether the snapshot that this thread asks for is to forecast compaction.
thread_local bool wants_forecast = false;

class RubyAdapter final : public Adapter {
 public:
  RuntimeName name() const override { return {"ruby", ruby_version}; }
  void pause(const std::shared_ptr<Recording>& recording) override {
    collect_for(*recording, wants_forecast);
  }
  void request_safepoint() override { wake_snapshot_thread(); }
  StackReader& stack_reader(TimeMode mode) override { return time_stacks(mode); }
  void while_blocked(const std::function<void()>& wait) override {
    const auto call = [](void* function) -> void* {
      (*static_cast<const std::function<void()>*>(function))();
      return function;
    };
    if (!rb_thread_call_without_gvl2(call, const_cast<std::function<void()>*>(&wait), nullptr,
                                     nullptr))
      wait();
  }
} adapter;

// What a forked child starts with. Never destroyed.
std::optional<Settings>& inherited = *new std::optional<Settings>;

void start(const Settings& settings, Origin origin) {
  Session::start(settings, adapter, origin, [&](Session&) {
    // A child may start after the program has changed its folder.
    inherited.emplace(settings).out = std::filesystem::absolute(settings.out);
    follow_session();
  });
}

Value has_setting(bool (*test)(const Settings&)) {
  const auto session = Session::current();
  return session && test(session->settings) ? kTrue : 0;
}

Value setup(Value, Value nil, Value page_size, Value library, Value commands, Value compact) {
  vm.nil = nil;
  const long bytes = rb_num2long(page_size);
  prepare_trial_compaction(compact);
  return attempt([&] {
    vm.check(nil, bytes);
    folders = {vm.text_of(library), vm.text_of(commands)};
  });
}

Value learn(Value, Value keys, Value alive, Value narrow, Value wide, Value self_contained) {
  return attempt([&] {
    const NoCollection no_collection;
    learn_threads(keys, alive);
    learn_closures(narrow, wide, self_contained);
  });
}

// `words` are settings: name, value, name, value.
Value enable(Value, Value words) {
  return attempt([&] {
    Settings settings;
    for (long i = 0; vm.is_truthy(rb_ary_entry(words, i)); i += 2)
      settings.set(vm.text_of(rb_ary_entry(words, i)), vm.text_of(rb_ary_entry(words, i + 1)));
    start(settings, {});
  });
}

Value enable_from_environment(Value) {
  return attempt([] {
    if (const auto settings = settings_from_environment()) start(*settings, {true});
  });
}

Value enable_in_child(Value) {
  return attempt([] {
    if (const auto settings = std::exchange(inherited, std::nullopt))
      start(*settings, {true, true, true});
  });
}

Value needs_thread(Value) {
  return has_setting([](const Settings& settings) { return settings.at.need_a_safepoint(); });
}

Value may_sample(Value) {
  return has_setting([](const Settings& settings) {
    return settings.sites || settings.sites_near_limit || settings.time;
  });
}

Value forecasts(Value) {
  return has_setting([](const Settings& settings) { return settings.compaction; });
}

Value disable(Value, Value in_children_too) {
  if (vm.is_truthy(in_children_too)) inherited.reset();
  return attempt([] {
    Session::stop();
    follow_session();
  });
}

Value is_enabled(Value) { return Session::current() ? kTrue : 0; }

Value stop_sites(Value, Value reason) {
  return attempt([&] {
    const auto session = Session::current();
    if (forbid_sampling() && session) session->capture->note(vm.text_of(reason));
  });
}

Value snapshot(Value, Value path, Value holders, Value forecast) {
  wants_forecast = vm.is_truthy(forecast);
  return attempt(
      [&] { snapshot_to(vm.text_of(path), adapter, Trigger::api, vm.is_truthy(holders)); });
}

// Samples time until the next snapshot to `path`, or for `lifetime` if that is not nil.
Value sample_time(Value, Value path, Value mode, Value interval, Value lifetime) {
  return attempt([&] {
    TimeSettings settings = parse_time_settings(vm.view_of(mode), vm.view_of(interval));
    if (vm.is_truthy(lifetime)) settings.lifetime = parse_duration(vm.view_of(lifetime));
    sample_time_to(vm.text_of(path), adapter, settings);
  });
}

Value stop_time(Value) {
  stop_time_sampling(nullptr);
  return vm.nil;
}

Value place_thread(Value, Value thread, Value id) {
  const auto number = static_cast<pid_t>(rb_num2long(id));
  return attempt([&] { note_thread(thread, number); });
}

Value serve_watcher(Value, Value forecast) {
  wants_forecast = vm.is_truthy(forecast);
  if (const auto session = Session::current()) session->serve();
  return vm.nil;
}

Value finish(Value, Value forecast, Value is_out_of_memory) {
  wants_forecast = vm.is_truthy(forecast);
  Session::finish(vm.is_truthy(is_out_of_memory) ? "NoMemoryError" : nullptr);
  return vm.nil;
}

Value attach_thread(Value) { return attempt(become_snapshot_thread); }
Value detach_thread(Value) { return attempt(leave_snapshot_thread); }

Value wait(Value) {
  wait_for_watcher();
  return vm.nil;
}

template <class... Arguments>
void define(Value module, const char* name, Value (*method)(Value, Arguments...)) {
  rb_define_singleton_method(module, name, reinterpret_cast<void*>(method), sizeof...(Arguments));
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void Init_native() {
  probe_from_library = "../../pagescope-probe";
  const Value native = rb_define_module_under(rb_define_module("PageScope"), "Native");
  define(native, "setup", setup);
  define(native, "learn", learn);
  define(native, "enable", enable);
  define(native, "enable_from_environment", enable_from_environment);
  define(native, "enable_in_child", enable_in_child);
  define(native, "needs_thread?", needs_thread);
  define(native, "may_sample?", may_sample);
  define(native, "forecasts?", forecasts);
  define(native, "disable", disable);
  define(native, "enabled?", is_enabled);
  define(native, "stop_sites", stop_sites);
  define(native, "snapshot", snapshot);
  define(native, "sample_time", sample_time);
  define(native, "stop_time", stop_time);
  define(native, "place_thread", place_thread);
  define(native, "serve_watcher", serve_watcher);
  define(native, "finish", finish);
  define(native, "attach_thread", attach_thread);
  define(native, "detach_thread", detach_thread);
  define(native, "wait", wait);
}

}  // namespace pagescope::gc::ruby
