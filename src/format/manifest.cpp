#include "format/manifest.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/descriptor.h"
#include "base/proc.h"

namespace pagescope::format {
namespace {

constexpr const char* kFailed = "failed";
constexpr const char* kLeftOut = "left out";
constexpr const char* kRuntime = "runtime";  // gc/preload/native.c writes it

// Read once: the host may change its environment while a thread of ours has something to tell.
const std::string* const known_path =
    getenv("PAGESCOPE_MANIFEST") ? new std::string(getenv("PAGESCOPE_MANIFEST")) : nullptr;

const char* manifest_path() { return known_path ? known_path->c_str() : nullptr; }

// In one write, so that the entries of several processes do not mix.
void append(std::initializer_list<std::string> fields) {
  if (!manifest_path()) return;
  std::string entry;
  for (const std::string& field : fields) entry.append(field).push_back('\0');
  const Descriptor file(open(manifest_path(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW));
  write_all(file.get(), entry);
}

}  // namespace

Manifest read_manifest(const std::string& path) {
  Manifest manifest;
  std::istringstream text(read_file(path));
  const auto next = [&](std::string& field) { return getline(text, field, '\0') && !text.eof(); };
  std::string subject;
  std::string number;
  std::string reason;
  for (std::string word; next(word);) {
    std::vector<std::string>& captures = manifest.captures;
    if (word == kRuntime) {
      manifest.has_runtime = true;
    } else if (word != kFailed && word != kLeftOut) {
      if (std::count(captures.begin(), captures.end(), word) == 0) captures.push_back(word);
    } else if (next(subject) && next(number) && next(reason)) {
      const uint64_t value = std::strtoull(number.c_str(), nullptr, 10);
      if (word == kFailed)
        manifest.failures.push_back({subject, {value, Ending::kFailed, reason}});
      else
        manifest.left_out.push_back({value, "", std::nullopt, reason, subject});
    }
  }
  return manifest;
}

bool is_in_manifest(const std::string& capture) {
  if (!manifest_path()) return false;
  const std::vector<std::string> captures = read_manifest(manifest_path()).captures;
  return std::count(captures.begin(), captures.end(), capture) > 0;
}

void tell_run_of_capture(const std::string& capture) { append({capture}); }

void tell_run_of_failure(const std::string& capture, const Ending& ending) {
  append({kFailed, capture, std::to_string(ending.time_us), ending.reason});
}

// Only the program's name: its arguments could hold a secret, and they would end up in a capture.
void tell_run_left_out(const std::string& reason) {
  append({kLeftOut, name_of_task(own_proc("")), std::to_string(getpid()), reason});
}

}  // namespace pagescope::format
