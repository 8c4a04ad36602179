#include "probe/debug_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>

#include "probe/library.h"

namespace pagescope::probe {
namespace {

namespace fs = std::filesystem;

llvm::StringRef section_named(const llvm::object::ObjectFile& object, llvm::StringRef name) {
  for (const llvm::object::SectionRef& section : object.sections())
    if (value_or_fail(section.getName()) == name) return value_or_fail(section.getContents());
  return {};
}

fs::path system_folder() {
  const char* chosen = std::getenv("PAGESCOPE_DEBUG_FOLDER");
  return chosen && *chosen ? chosen : "/usr/lib/debug";
}

// The note has three words and "GNU" before the id.
fs::path by_build_id(const llvm::object::ObjectFile& library) {
  const std::string id = llvm::toHex(section_named(library, ".note.gnu.build-id").substr(16), true);
  return id.empty() ? fs::path()
                    : system_folder() / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug");
}

// The section has a file's name, and at its end that file's checksum.
fs::path by_link(const fs::path& folder, const llvm::object::ObjectFile& library) {
  const llvm::StringRef link = section_named(library, ".gnu_debuglink");
  if (link.size() < 8) return {};
  const fs::path name = fs::path(link.split('\0').first.str()).filename();
  for (const fs::path& place :
       {folder, folder / ".debug", system_folder() / folder.relative_path()}) {
    if (std::error_code missing; !fs::is_regular_file(place / name, missing)) continue;
    const auto file = llvm::MemoryBuffer::getFile((place / name).string());
    if (file && llvm::crc32(llvm::arrayRefFromStringRef((*file)->getBuffer())) ==
                    llvm::support::endian::read32le(link.end() - 4))
      return place / name;
  }
  return {};
}

}  // namespace

std::string find_debug_file(const std::string& path, const llvm::object::ObjectFile& library) {
  std::error_code missing;
  const fs::path real = fs::weakly_canonical(path, missing);
  // A Mach-O linker leaves DWARF out of the library; dsymutil gathers it in a bundle beside it.
  const fs::path bundle =
      real.string() + ".dSYM/Contents/Resources/DWARF/" + real.filename().string();
  if (fs::exists(bundle, missing)) return bundle;
  if (!library.isELF() || !section_named(library, ".debug_info").empty()) return {};
  if (fs::path file = by_build_id(library); fs::is_regular_file(file, missing)) return file;
  return by_link(real.parent_path(), library);
}

}  // namespace pagescope::probe
