#include "ruby/attribution/backtrace.h"

#include <array>
#include <string_view>

#include "recorder/memory/hash.h"
#include "ruby/layout/vm.h"

namespace pagescope::gc::ruby {
namespace {

constexpr unsigned kCacheBits = 11;

struct KnownFrame {
  Value frame;
  uint64_t packed;
};
std::array<KnownFrame, 1U << kCacheBits> known_frames;

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// The script that starts an installed gem's command is under every stack, and explains none.
bool is_launcher(std::string_view file) {
  const bool has_extension = name_of(file).find('.') != std::string_view::npos;
  return folder_of(file) == folders.commands ||
         (!has_extension && name_of(folder_of(folder_of(folder_of(file)))) == "gems");
}

// Builds "Owner#method" in `text`, since asking Ruby for the full label would allocate a String.
// Assumed: a C method's frame is its method entry, whose fifth word is its owner.
std::string_view name_c_method(Value frame, MethodName& text) {
  constexpr size_t kOwnerWord = 4;
  const std::string_view method = vm.view_of(rb_profile_frame_method_name(frame));
  const Value owner = method.empty() ? 0 : word_of(frame, kOwnerWord);
  if (!vm.is_object(owner) || (kind_of(owner) != kClass && kind_of(owner) != kModule))
    return method;
  const std::string_view name = vm.view_of(rb_class_path_cached(owner));
  if (name.empty() || name.size() + method.size() >= text.size()) return method;
  text[name.copy(text.data(), name.size())] = '#';
  return {text.data(), name.size() + 1 + method.copy(&text[name.size() + 1], method.size())};
}

// Calls take(function, file, is_user_code).
template <class Take>
auto with_names_of(Value frame, MethodName* method_name, Take take) {
  const std::string_view file = vm.view_of(rb_profile_frame_path(frame));
  std::string_view function = vm.view_of(rb_profile_frame_base_label(frame));
  if (function.empty()) function = method_name ? name_c_method(frame, *method_name) : "(C method)";
  const bool is_user_code = !is_rubys_file(file) && !is_launcher(file) && function != "initialize";
  return take(function, file, is_user_code);
}

}  // namespace

uint64_t pack_frame(FrameNames& names, Value frame, MethodName* method_name) noexcept {
  return with_names_of(frame, method_name, [&](auto function, auto file, bool is_user_code) {
    return names.pack(function, file, 0, is_user_code);
  });
}

bool is_rubys_file(std::string_view file) noexcept {
  return file.empty() || file[0] == '<' || file.rfind(folders.library, 0) == 0;
}

format::Frame describe_frame(Value frame, int line) {
  MethodName method_name;
  return with_names_of(frame, &method_name, [&](auto function, auto file, bool is_user_code) {
    return format::Frame{std::string(function), std::string(file), static_cast<uint32_t>(line),
                         is_user_code && line > 0};
  });
}

size_t take_backtrace(FrameNames& names, Locations& locations) noexcept {
  static std::array<Value, kMaxStackDepth> frames;
  static std::array<int, kMaxStackDepth> lines;
  static MethodName method_name;
  const int depth = rb_profile_frames(0, frames.size(), frames.data(), lines.data());
  for (int i = 0; i < depth; ++i) {
    KnownFrame& known = known_frames[hash_of(frames[i], kCacheBits)];
    if (known.frame != frames[i]) known = {frames[i], pack_frame(names, frames[i], &method_name)};
    locations[i] = FrameNames::at_line(known.packed, lines[i]);
  }
  return depth;
}

void forget_frames() noexcept { known_frames.fill({}); }

}  // namespace pagescope::gc::ruby
