#include "julia/attribution/backtrace.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "malloc/sites/native_frames.h"
#include "recorder/host/subprocess.h"

namespace pagescope::gc::julia {
namespace {

// Interpreted code has no address of its own: its location is this bit and a packed frame.
constexpr uint64_t kInterpreted = uint64_t{1} << 63;

// Base's files are named without a folder, and the standard libraries' by where they were built.
// A name given to include_string has no folder either, so check that Base has such a file.
bool is_library_file(const std::string& file) {
  static const auto& base = *new std::filesystem::path(
      std::filesystem::path(find_internals().path).parent_path() / "../../share/julia/base");
  const bool is_source = file.size() > 3 && file.substr(file.size() - 3) == ".jl";
  const bool may_be_bases = is_source && file[0] != '/';
  return (may_be_bases && (access((base / file).c_str(), F_OK) == 0 || file[0] == '.' ||
                           access(base.c_str(), F_OK) != 0)) ||
         file.find("/share/julia/") != std::string_view::npos;
}

// Closures and keyword bodies are named #load##0 and #load#3 after the function that they are in.
std::string as_written(std::string function) {
  if (!function.empty() && function.back() == ';') function.pop_back();
  const size_t end = function.find('#', 1);
  const bool is_generated = function[0] == '#' && end != std::string::npos && end > 1;
  return is_generated && !std::isdigit(function[1]) ? function.substr(1, end - 1) : function;
}

format::Frame make_frame(const std::string& function, const std::string& file, int line) {
  format::Frame frame{as_written(function), file, static_cast<uint32_t>(std::max(line, 0)), false};
  const bool is_constructor = std::isupper(static_cast<unsigned char>(frame.function[0]));
  frame.is_user_code = line > 0 && !file.empty() && !is_library_file(file) && !is_constructor;
  return frame;
}

FramesAt ask_julia(const Runtime& julia, uint64_t location) {
  char* found = nullptr;
  const int count = julia.call.function_info(&found, location, /*skip C*/ 1, /*no inlined*/ 0);
  std::vector<format::Frame> frames;
  for (int i = 0; i < count; ++i) {
    const Address entry = reinterpret_cast<Address>(found) + i * julia.frame.size;
    auto* function = reinterpret_cast<char*>(julia.frame.function(entry));
    auto* file = reinterpret_cast<char*>(julia.frame.file(entry));
    if (function && !julia.frame.is_c(entry))
      frames.push_back(
          make_frame(function, file ? file : "", static_cast<int>(julia.frame.line(entry))));
    free(function);
    free(file);
  }
  free(found);
  return frames;
}

// julia_pushNOT._1234.1 is a clone of `push!`. Prefixes other than these two mark wrappers.
std::string function_of_symbol(const std::string& symbol) {
  if (symbol.rfind("julia_", 0) != 0 && symbol.rfind("japi", 0) != 0) return {};
  const size_t start = symbol.find('_') + 1;
  std::string name = symbol.substr(start, symbol.rfind('_') - start);
  for (const auto& [code, letter] : {std::pair("NOT.", "!"), std::pair("YY.", "#")})
    for (size_t at = 0; (at = name.find(code, at)) != std::string::npos;)
      name.replace(at, std::strlen(code), letter);
  return name;
}

// In this process, reading an image's debug information would take up to 100 MiB for good, so
// the probe reads it. That takes seconds for Julia's stock image, which has none of the user's
// code, so there we ask only for symbols.
void ask_probe(const std::string& image, const std::multimap<uint64_t, FramesAt*>& by_offset) {
  const bool is_stock = image.find("/julia/sys.so") != std::string::npos;
  std::vector<std::string> query;
  query.reserve(by_offset.size());
  for (auto entry = by_offset.begin(); entry != by_offset.end();
       entry = by_offset.upper_bound(entry->first))
    query.push_back((is_stock ? "at:" : "lines:") + std::to_string(entry->first));
  for (const ProbedCall& call : probe_calls(image, query)) {
    const std::string name = call.has_source ? call.function : function_of_symbol(call.function);
    for (auto [entry, end] = by_offset.equal_range(call.offset); entry != end && !name.empty();
         ++entry)
      entry->second->push_back(make_frame(name, call.file, static_cast<int>(call.line)));
  }
}

}  // namespace

uint64_t top_level_location(const Runtime& julia, FrameNames& names) {
  const char* file = load<const char*>(julia.symbol.top_level_file);
  return kInterpreted | names.pack("top-level scope", file ? file : "",
                                   load<uint32_t>(julia.symbol.top_level_line), false);
}

bool is_image(const std::string& path) {
  void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  const bool has_table = library && dlsym(library, "jl_image_pointers");
  if (library) dlclose(library);
  return has_table;
}

size_t take_backtrace(const Runtime& julia, Address call, Address frame, FrameNames& names,
                      Locations& locations) {
  const Range stack = julia.current_stack();
  size_t count = 0;
  for (Address inner = 0; count < locations.size(); inner = std::exchange(frame, load(frame))) {
    if (julia.symbol.interpreter.contains(call))
      locations[count++] = top_level_location(julia, names);
    if (julia.symbol.interpreter.contains(call) || julia.symbol.top_level.contains(call)) break;
    if (call >> kNativeBit) break;
    if (call && !julia.symbol.internals.contains(call)) locations[count++] = call;
    // C code that keeps no frame pointer leaves rubbish in the chain, so stay on this stack.
    if (frame <= inner || frame % sizeof(Address) || !stack.contains(frame) ||
        frame + 2 * sizeof(Address) > stack.end)
      break;
    call = load(frame + sizeof(Address)) - 1;
  }
  return count;
}

std::vector<FramesAt> frames_at(const Runtime& julia, const FrameNames& names,
                                const std::vector<uint64_t>& locations) {
  std::vector<FramesAt> frames(locations.size());
  std::map<std::string, std::multimap<uint64_t, FramesAt*>> by_file;
  for (size_t i = 0; i < locations.size(); ++i) {
    if (locations[i] & kInterpreted) {
      const format::Frame frame = names.frame(locations[i] & ~kInterpreted);
      frames[i] = {make_frame(frame.function, frame.file, static_cast<int>(frame.line))};
    } else if (const LoadedFile file = loaded_file_at(call_at(locations[i]))) {
      by_file[file.path].emplace(call_at(locations[i]) - file.base, &frames[i]);
    } else if (!is_native(locations[i])) {
      frames[i] = ask_julia(julia, locations[i]);
    }
  }
  for (const auto& [path, by_offset] : by_file)
    if (is_image(path)) ask_probe(path, by_offset);
  return frames;
}

}  // namespace pagescope::gc::julia
