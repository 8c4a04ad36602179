#include "julia/backtrace.h"

#include <cctype>
#include <cstdlib>
#include <sstream>

#include "recorder/string_table.h"

namespace pagescope::gc::julia {
namespace {

// Interpreted code has no address of its own: its location is this bit, a file's id and a line.
constexpr uint64_t kInterpreted = uint64_t{1} << 63;

StringTable& top_level_files() {
  static auto* const files = new StringTable;
  return *files;
}

uint64_t top_level_location(const Runtime& julia) {
  const char* file = load<const char*>(julia.symbol.top_level_file);
  return kInterpreted | uint64_t{top_level_files().acquire(file ? file : "")} << 32 |
         load<uint32_t>(julia.symbol.top_level_line);
}

// Base's files are named without a folder, and the standard libraries' by where they were built.
bool is_library_file(std::string_view file) {
  const bool is_source = file.size() > 3 && file.substr(file.size() - 3) == ".jl";
  return (is_source && file[0] != '/') || file.find("/share/julia/") != std::string_view::npos;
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

SiteTable::Frames ask_julia(const Runtime& julia, uint64_t location) {
  if (location & kInterpreted) {
    const std::string file = top_level_files().text((location & ~kInterpreted) >> 32);
    return {make_frame("top-level scope", file, static_cast<int>(location))};
  }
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

// julia_pushNOT._1234.1 is a clone of `push!`. Other prefixes than these two are of wrappers.
std::string function_of_symbol(const std::string& symbol) {
  if (symbol.rfind("julia_", 0) != 0 && symbol.rfind("japi", 0) != 0) return {};
  const size_t start = symbol.find('_') + 1;
  std::string name = symbol.substr(start, symbol.rfind('_') - start);
  for (const auto& [code, letter] : {std::pair("NOT.", "!"), std::pair("YY.", "#")})
    for (size_t at = 0; (at = name.find(code, at)) != std::string::npos;)
      name.replace(at, std::strlen(code), letter);
  return name;
}

}  // namespace

size_t take_backtrace(const Runtime& julia, Address frame, Locations& locations) {
  const Address task = julia.call.current_task();
  // A task whose stack is copied when it waits runs on its thread's own.
  const Address thread = julia.task.copied_bytes(task) ? julia.task.thread(task) : 0;
  const uint64_t size = thread ? julia.thread.stack_size(thread) : julia.task.stack_size(task);
  const Address top = thread ? julia.thread.stack_base(thread) : julia.task.stack(task) + size;
  size_t count = 0;
  // C code that keeps no frame pointer leaves rubbish in the chain, so stay on this stack.
  if (top - frame > size) return count;
  while (count < locations.size() && frame + 2 * sizeof(Address) <= top) {
    const Address call = load(frame + sizeof(Address)) - 1;
    if (julia.symbol.interpreter.contains(call)) locations[count++] = top_level_location(julia);
    if (julia.symbol.interpreter.contains(call) || julia.symbol.top_level.contains(call)) break;
    if (call & kInterpreted) break;
    locations[count++] = call;
    const Address caller = load(frame);
    if (caller <= frame || caller >= top || caller % sizeof(Address)) break;
    frame = caller;
  }
  return count;
}

std::vector<SiteTable::Frames> frames_at(const Runtime& julia,
                                         const std::vector<uint64_t>& locations) {
  // Julia would take seconds and over 100 MiB to read its system image's debug information. The
  // stock image has no user's code, so the names in its symbol table will do.
  const LoadedFile image = find_loaded("/julia/sys.so");
  std::map<uint64_t, size_t> in_image;
  std::vector<SiteTable::Frames> frames(locations.size());
  for (size_t i = 0; i < locations.size(); ++i) {
    if (image.extent.contains(locations[i]))
      in_image[locations[i] - image.base] = i;
    else
      frames[i] = ask_julia(julia, locations[i]);
  }
  if (in_image.empty()) return frames;
  std::vector<std::string> query;
  query.reserve(in_image.size());
  for (const auto& [address, index] : in_image) query.push_back("at:" + std::to_string(address));
  std::istringstream lines(run_probe(image.path, query));
  std::string word;
  std::string symbol;
  for (uint64_t address = 0; lines >> word >> address && std::getline(lines >> std::ws, symbol);)
    if (const std::string function = function_of_symbol(symbol); !function.empty())
      frames[in_image.at(address)] = {make_frame(function, "", 0)};
  return frames;
}

}  // namespace pagescope::gc::julia
