#include "probe/library.h"

#include <llvm/Support/FileSystem.h>

#include "probe/debug_file.h"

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

std::unique_ptr<llvm::object::ObjectFile> parse_object(const llvm::MemoryBuffer& file) {
  return value_or_fail(llvm::object::ObjectFile::createObjectFile(file.getMemBufferRef()));
}

}  // namespace

Library::Library(const std::string& path) : file_(map_file(path)) {
  const std::string separate = find_debug_file(path, *parse_object(*file_));
  if (!separate.empty()) debug_file_ = map_file(separate);
}

std::unique_ptr<llvm::object::ObjectFile> Library::parse() const {
  auto library = parse_object(*file_);
  return library->symbols().empty() ? parse_debug_file() : std::move(library);
}

std::unique_ptr<llvm::object::ObjectFile> Library::parse_debug_file() const {
  return parse_object(debug_file_ ? *debug_file_ : *file_);
}

void fail_damaged(llvm::Error error) {
  const std::string detail = llvm::toString(std::move(error));
  throw Unusable("is damaged or is not a library (" + detail.substr(0, detail.find('\n')) +
                 "); check the path, or reinstall the runtime");
}

}  // namespace pagescope::probe
