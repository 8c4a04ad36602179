#include "probe/library.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pagescope::probe {
namespace {

std::unique_ptr<llvm::MemoryBuffer> map_file(const std::string& path) {
  llvm::sys::fs::file_status status;
  std::error_code error = llvm::sys::fs::status(path, status);
  if (!error) {
    if (!llvm::sys::fs::is_regular_file(status)) {
      throw Unusable("is not a regular file; name the runtime's shared library");
    }
    auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (file) return std::move(*file);
    error = file.getError();
  }
  throw Unusable("cannot be read (" + error.message() + "); check the path and its permissions");
}

// A Mach-O linker leaves DWARF out of the library; dsymutil gathers it in a bundle beside it.
std::string dsym_path(const std::string& library) {
  llvm::SmallString<256> target;
  if (llvm::sys::fs::real_path(library, target)) target = library;
  return (target + ".dSYM/Contents/Resources/DWARF/" + llvm::sys::path::filename(target)).str();
}

std::unique_ptr<llvm::object::ObjectFile> parse_object(const llvm::MemoryBuffer& file) {
  return value_or_fail(llvm::object::ObjectFile::createObjectFile(file.getMemBufferRef()));
}

}  // namespace

Library::Library(const std::string& path) : file_(map_file(path)) {
  const std::string dsym = dsym_path(path);
  if (llvm::sys::fs::exists(dsym)) dsym_ = map_file(dsym);
}

std::unique_ptr<llvm::object::ObjectFile> Library::parse() const { return parse_object(*file_); }

std::unique_ptr<llvm::object::ObjectFile> Library::parse_debug_file() const {
  return parse_object(dsym_ ? *dsym_ : *file_);
}

void fail_damaged(llvm::Error error) {
  const std::string detail = llvm::toString(std::move(error));
  throw Unusable("is damaged or is not a library (" + detail.substr(0, detail.find('\n')) +
                 "); check the path, or reinstall the runtime");
}

}  // namespace pagescope::probe
