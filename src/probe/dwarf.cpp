#include "probe/dwarf.h"

#include <llvm/Object/ELFObjectFile.h>
#include <zstd.h>

#include <cstring>
#include <optional>

#include "probe/library.h"

namespace pagescope::probe {
namespace {

namespace elf = llvm::ELF;

constexpr uint32_t kZstd = 2;  // ELFCOMPRESS_ZSTD, which LLVM reads only from version 16 on
constexpr uint64_t kLargestSection = uint64_t{4} << 30;

std::optional<elf::Elf64_Chdr> zstd_header_of(const llvm::object::SectionRef& section) {
  elf::Elf64_Chdr header{};
  if (!section.getObject()->isELF() || !section.isCompressed()) return std::nullopt;
  const llvm::StringRef bytes = value_or_fail(section.getContents());
  if (bytes.size() >= sizeof header) std::memcpy(&header, bytes.data(), sizeof header);
  return header.ch_type == kZstd ? std::optional(header) : std::nullopt;
}

std::unique_ptr<llvm::MemoryBuffer> contents_of(const llvm::object::SectionRef& section) {
  const llvm::StringRef bytes = value_or_fail(section.getContents());
  const std::optional<elf::Elf64_Chdr> header = zstd_header_of(section);
  if (!header) return llvm::MemoryBuffer::getMemBuffer(bytes, "", /*RequiresNullTerminator=*/false);
  auto buffer = header->ch_size <= kLargestSection
                    ? llvm::WritableMemoryBuffer::getNewUninitMemBuffer(header->ch_size)
                    : nullptr;
  if (!buffer ||
      ZSTD_decompress(buffer->getBufferStart(), header->ch_size, bytes.data() + sizeof *header,
                      bytes.size() - sizeof *header) != header->ch_size)
    throw Unusable("has compressed debug information that is damaged; reinstall the runtime");
  return buffer;
}

}  // namespace

Dwarf::Dwarf(const llvm::object::ObjectFile& object,
             const std::function<void(llvm::Error)>& on_error) {
  const auto ignore = [](llvm::Error warning) { llvm::consumeError(std::move(warning)); };
  if (llvm::none_of(object.sections(), zstd_header_of)) {
    context =
        llvm::DWARFContext::create(object, llvm::DWARFContext::ProcessDebugRelocations::Process,
                                   nullptr, "", on_error, ignore);
    return;
  }
  for (const llvm::object::SectionRef& section : object.sections())
    if (llvm::StringRef name = value_or_fail(section.getName());
        name.consume_front(".") && name.take_front(6) == "debug_")
      unpacked[name] = contents_of(section);
  context = llvm::DWARFContext::create(unpacked, object.getBytesInAddress(),
                                       object.isLittleEndian(), on_error, ignore);
}

}  // namespace pagescope::probe
