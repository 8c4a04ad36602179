// Takes the current Ruby stack as text, so that a sample keeps none of the program's code alive.
#pragma once

#include <string>

#include "recorder/sampling/site_table.h"
#include "ruby/layout/c_api.h"

namespace pagescope::gc::ruby {

// Where Ruby keeps code that is not the user's.
struct RubyFolders {
  std::string library, commands;
};
inline RubyFolders& folders = *new RubyFolders;

// With the VM's lock held, outside a collection. A stack overflow may end it anywhere: it takes no
// lock, allocates nothing, and needs little stack. Returns how many locations it wrote.
size_t take_backtrace(FrameNames& names, Locations& locations) noexcept;

// One of rb_profile_frames' frames, with no line yet. A C method's name is built in `method_name`,
// and is left out if that is null.
using MethodName = std::array<char, 256>;
uint64_t pack_frame(FrameNames& names, Value frame, MethodName* method_name) noexcept;

// Whether the file is built into Ruby or in its standard library.
bool is_rubys_file(std::string_view file) noexcept;
format::Frame describe_frame(Value frame, int line);

// Clears the cache of frames. Call it when the site table changes, and at the end of every marking,
// after which code may be freed or moved.
void forget_frames() noexcept;

}  // namespace pagescope::gc::ruby
