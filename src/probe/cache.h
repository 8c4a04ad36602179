// Keeps answers between runs. Any failure here only means that the next run probes again.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallString.h>

#include <optional>
#include <string>

namespace pagescope::probe {

class CacheEntry {
 public:
  // `inputs` is everything that the answer depends on.
  explicit CacheEntry(llvm::ArrayRef<llvm::StringRef> inputs);

  std::optional<std::string> load() const;
  void store(llvm::StringRef answer) const;

 private:
  std::string checksum_line(llvm::StringRef answer) const;

  std::string key_;
  llvm::SmallString<256> path_;  // empty for a user with no home
};

}  // namespace pagescope::probe
