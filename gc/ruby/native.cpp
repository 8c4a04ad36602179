// PageScope::Native. Each method returns a String if it failed, and the gem raises that: a Ruby
// exception would jump over our frames. Arguments that are text come as Strings with no NUL.
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "recorder/session.h"
#include "ruby/backtrace.h"
#include "ruby/collector.h"
#include "ruby/sites.h"
#include "ruby/snapshot_thread.h"
#include "ruby/trial_compaction.h"

namespace pagescope::gc::ruby {
namespace {

constexpr Value kTrue = 0x14;

Value ruby_string(std::string_view text) {
  return rb_utf8_str_new(text.data(), static_cast<long>(text.size()));
}

template <class Work>
Value attempt(Work work) {
  Value failure = vm.nil;
  guarded(work, [&](const char* reason) { failure = ruby_string(reason); });
  return failure;
}

RuntimeName runtime_name() { return {"ruby", ruby_version}; }

Value setup(Value, Value nil, Value page_size, Value library, Value commands, Value compact) {
  vm.nil = nil;
  const long bytes = rb_num2long(page_size);
  prepare_trial_compaction(compact);
  return attempt([&] {
    vm.check(nil, bytes);
    folders = {vm.text_of(library), vm.text_of(commands)};
  });
}

Value setting_names(Value) {
  std::string names;
  for (const std::string_view name : kSettingNames) names.append(name).push_back(' ');
  return ruby_string(names);
}

// `words` are the names and values of settings, in turns.
Value enable(Value, Value words, Value from_environment, Value is_forked) {
  return attempt([&] {
    Settings settings;
    for (long i = 0; vm.is_truthy(rb_ary_entry(words, i)); i += 2)
      settings.set(vm.text_of(rb_ary_entry(words, i)), vm.text_of(rb_ary_entry(words, i + 1)));
    const bool forked = vm.is_truthy(is_forked);
    Session::start(settings, {runtime_name(), nullptr, wake_snapshot_thread, forked, forked},
                   vm.is_truthy(from_environment));
    follow_session();
  });
}

Value disable(Value) {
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
  return attempt([&] {
    with_capture_at(vm.text_of(path), runtime_name(), [&](const std::shared_ptr<Capture>& capture) {
      take_snapshot({{capture, "api", vm.is_truthy(holders)}, vm.is_truthy(forecast)});
    });
  });
}

Session::TakeSnapshot taker(Value forecast) {
  return [=](const SnapshotRequest& request) { take_snapshot({request, vm.is_truthy(forecast)}); };
}

Value serve_watcher(Value, Value forecast) {
  if (const auto session = Session::current()) session->serve_watcher(taker(forecast));
  return vm.nil;
}

Value finish(Value, Value forecast, Value is_out_of_memory) {
  if (const auto session = Session::current())
    session->finish(taker(forecast), vm.is_truthy(is_out_of_memory) ? "NoMemoryError" : nullptr);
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
  const Value native = rb_define_module_under(rb_define_module("PageScope"), "Native");
  define(native, "setup", setup);
  define(native, "setting_names", setting_names);
  define(native, "enable", enable);
  define(native, "disable", disable);
  define(native, "enabled?", is_enabled);
  define(native, "stop_sites", stop_sites);
  define(native, "snapshot", snapshot);
  define(native, "serve_watcher", serve_watcher);
  define(native, "finish", finish);
  define(native, "attach_thread", attach_thread);
  define(native, "detach_thread", detach_thread);
  define(native, "wait", wait);
}

}  // namespace pagescope::gc::ruby
