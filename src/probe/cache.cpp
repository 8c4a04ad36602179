#include "probe/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace pagescope::probe {
namespace {

namespace fs = llvm::sys::fs;

std::string digest(llvm::ArrayRef<llvm::StringRef> parts) {
  std::vector<XXH128_hash_t> hashes;
  for (const llvm::StringRef part : parts) hashes.push_back(XXH3_128bits(part.data(), part.size()));
  XXH128_canonical_t bytes;
  XXH128_canonicalFromHash(&bytes, XXH3_128bits(hashes.data(), hashes.size() * sizeof hashes[0]));
  return llvm::toHex(bytes.digest, /*LowerCase=*/true);
}

}  // namespace

CacheEntry::CacheEntry(llvm::ArrayRef<llvm::StringRef> inputs) : key_(digest(inputs)) {
  path_ = llvm::StringRef(std::getenv("XDG_CACHE_HOME"));
  // LLVM's cache_directory takes an empty variable to mean the working directory.
  if (path_.empty()) {
    if (!llvm::sys::path::home_directory(path_)) return;
    llvm::sys::path::append(path_, ".cache");
  }
  llvm::sys::path::append(path_, "pagescope", "layouts", key_);
}

std::string CacheEntry::checksum_line(llvm::StringRef answer) const {
  return digest({key_, answer}) + '\n';
}

std::optional<std::string> CacheEntry::load() const {
  if (!fs::is_regular_file(path_)) return {};
  const auto file = llvm::MemoryBuffer::getFile(path_);
  if (!file) return {};
  const llvm::StringRef text = (*file)->getBuffer();
  const llvm::StringRef answer = text.split('\n').second;
  if (text.drop_back(answer.size()) != checksum_line(answer)) return {};
  return answer.str();
}

void CacheEntry::store(llvm::StringRef answer) const {
  if (path_.empty()) return;
  if (fs::create_directories(llvm::sys::path::parent_path(path_), /*IgnoreExisting=*/true,
                             fs::owner_all)) {
    return;
  }
  auto file = fs::TempFile::create(path_ + ".%%%%%%%%", fs::owner_read | fs::owner_write);
  if (!file) return llvm::consumeError(file.takeError());
  const std::string text = checksum_line(answer) + answer.str();
  const bool whole = write(file->FD, text.data(), text.size()) == static_cast<ssize_t>(text.size());
  llvm::consumeError(whole ? file->keep(path_) : file->discard());
}

}  // namespace pagescope::probe
