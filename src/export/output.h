// A file that appears whole or not at all.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "base/temporary_file.h"

namespace pagescope {

// Everything here throws Error.
class Output {
 public:
  enum class Readers : uint8_t { usual, owner };

  // "-" is standard output. Like a pipe or a device, it is written in place.
  explicit Output(const std::string& path, Readers readers = Readers::usual);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  // Leaves the path as it was, unless committed.
  ~Output();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string name_;                    // as the user knows it
  std::optional<TemporaryFile> draft_;  // none when writing in place
  FILE* file_ = nullptr;
};

inline bool is_standard_output(const std::string& path) {
  return path == "-" || path == "/dev/stdout";
}

// Throws Error if writing `output` would replace `input`.
void refuse_to_overwrite(const std::string& input, const std::string& output);
// The same if it would replace any capture, as when the value of -o is left out before `*.pgs`.
void refuse_to_replace_a_capture(const std::string& output);

}  // namespace pagescope
