// PageScope::Native. Each method returns a String if it failed, and the gem raises that: a Ruby
// exception would jump over our frames. Arguments that are text come as Strings with no NUL.
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "format/message.h"
#include "recorder/session.h"
#include "ruby/collector.h"
#include "ruby/compaction.h"
#include "ruby/sites.h"

namespace pagescope::gc::ruby {
namespace {

constexpr Value kTrue = 0x14;

RubyFolders folders;
int moment_signal = 0;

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

// The gem traps this signal, and Ruby runs a trap on the main thread, whether it is busy or idle.
// Raised on the watcher's own thread, it interrupts no system call of the host's.
void ask_for_a_moment() {
  sigset_t ours;
  sigemptyset(&ours);
  sigaddset(&ours, moment_signal);
  pthread_sigmask(SIG_UNBLOCK, &ours, nullptr);
  raise(moment_signal);
  pthread_sigmask(SIG_BLOCK, &ours, nullptr);
}

// The forecast comes as hexadecimal text, or is nil.
std::optional<format::Compaction> forecast_from(Value text) {
  const std::string digits = vm.text_of(text);
  if (digits.empty()) return std::nullopt;
  std::string bytes;
  for (size_t i = 0; i < digits.size(); i += 2)
    bytes += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
  return format::decode<format::Compaction>(bytes);
}

Value setup(Value, Value nil, Value page_size, Value library, Value commands) {
  vm.nil = nil;
  const long bytes = rb_num2long(page_size);
  moment_signal = SIGRTMIN + 10;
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

Value signal_number(Value) { return static_cast<Value>(moment_signal) << 1 | 1; }

// `words` are the names and values of settings, in turns.
Value enable(Value, Value words, Value from_environment, Value is_forked) {
  return attempt([&] {
    Settings settings;
    for (long i = 0; vm.is_truthy(rb_ary_entry(words, i)); i += 2)
      settings.set(vm.text_of(rb_ary_entry(words, i)), vm.text_of(rb_ary_entry(words, i + 1)));
    const bool forked = vm.is_truthy(is_forked);
    const auto session =
        Session::start(settings, {runtime_name(), nullptr, ask_for_a_moment, forked, forked},
                       vm.is_truthy(from_environment));
    sample_into(session->sites, folders);
    follow_session();
  });
}

Value disable(Value) {
  return attempt([] {
    Session::stop();
    sample_into(nullptr);
    follow_session();
  });
}

Value is_enabled(Value) { return Session::current() ? kTrue : 0; }

Value stop_sites(Value, Value reason) {
  return attempt([&] {
    const auto session = Session::current();
    if (session && sampled_table()) session->capture->note(vm.text_of(reason));
    sample_into(nullptr);
  });
}

Value snapshot(Value, Value path, Value holders, Value forecast) {
  return attempt([&] {
    with_capture_at(vm.text_of(path), runtime_name(), [&](const std::shared_ptr<Capture>& capture) {
      take_snapshot({{capture, "api", vm.is_truthy(holders)}, forecast_from(forecast)});
    });
  });
}

template <class Occasion>
Value snapshot_for(Occasion occasion, Value forecast) {
  if (const auto session = Session::current()) {
    (*session.*occasion)([&](const SnapshotRequest& request) {
      take_snapshot({request, forecast_from(forecast)});
    });
  }
  return vm.nil;
}

Value serve_watcher(Value, Value forecast) {
  return snapshot_for(&Session::serve_watcher, forecast);
}
Value finish(Value, Value forecast) { return snapshot_for(&Session::finish, forecast); }

Value start_forecast(Value) { return attempt(begin_forecast); }

Value write_forecast(Value, Value descriptor) {
  const auto fd = static_cast<int>(rb_num2long(descriptor));
  return attempt([&] { write_all(fd, finish_forecast()); });
}

template <class... Arguments>
void define(Value module, const char* name, Value (*method)(Value, Arguments...)) {
  rb_define_singleton_method(module, name, reinterpret_cast<void*>(method), sizeof...(Arguments));
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void Init_native() {
  const Value native = rb_define_module_under(rb_define_module("PageScope"), "Native");
  define(native, "setup", setup);
  define(native, "signal_number", signal_number);
  define(native, "setting_names", setting_names);
  define(native, "enable", enable);
  define(native, "disable", disable);
  define(native, "enabled?", is_enabled);
  define(native, "stop_sites", stop_sites);
  define(native, "snapshot", snapshot);
  define(native, "serve_watcher", serve_watcher);
  define(native, "finish", finish);
  define(native, "start_forecast", start_forecast);
  define(native, "write_forecast", write_forecast);
}

}  // namespace pagescope::gc::ruby
