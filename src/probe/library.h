// A library's file, with the file that holds its debug information.
#pragma once

#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>

#include "base/error.h"

namespace pagescope::probe {

// The message follows the library's path, and names the cause and the fix.
struct Unusable : Error {
  using Error::Error;
};

// Every member throws Unusable.
class Library {
 public:
  explicit Library(const std::string& path);

  llvm::StringRef bytes() const { return file_->getBuffer(); }
  // Empty where the debug information is in the library itself.
  llvm::StringRef separate_debug_bytes() const {
    return debug_file_ ? debug_file_->getBuffer() : "";
  }

  // The library if it has a table of symbols, or else its debug file.
  std::unique_ptr<llvm::object::ObjectFile> parse() const;
  std::unique_ptr<llvm::object::ObjectFile> parse_debug_file() const;

 private:
  std::unique_ptr<llvm::MemoryBuffer> file_;
  std::unique_ptr<llvm::MemoryBuffer> debug_file_;
};

// Throws Unusable, quoting LLVM's account of the damage.
[[noreturn]] void fail_damaged(llvm::Error error);

template <typename T>
T value_or_fail(llvm::Expected<T> result) {
  if (!result) fail_damaged(result.takeError());
  return std::move(*result);
}

}  // namespace pagescope::probe
