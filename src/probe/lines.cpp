#include "probe/lines.h"

#include <algorithm>

#include "probe/dwarf.h"

namespace pagescope::probe {
namespace {

std::string on_one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

}  // namespace

std::vector<Line> lines_at(const llvm::object::ObjectFile& object,
                           const std::vector<uint64_t>& addresses) {
  using Specifier = llvm::DILineInfoSpecifier;
  const Specifier wanted(Specifier::FileLineInfoKind::AbsoluteFilePath,
                         Specifier::FunctionNameKind::ShortName);
  const auto ignore = [](llvm::Error error) { llvm::consumeError(std::move(error)); };
  const Dwarf dwarf(object, ignore);
  std::vector<Line> lines;
  for (const uint64_t address : addresses) {
    const llvm::DIInliningInfo calls = dwarf.context->getInliningInfoForAddress({address}, wanted);
    for (uint32_t i = 0; i < calls.getNumberOfFrames(); ++i) {
      const llvm::DILineInfo& call = calls.getFrame(i);
      if (call.FunctionName == llvm::DILineInfo::BadString) continue;
      const bool has_file = call.FileName != llvm::DILineInfo::BadString;
      lines.push_back({address, call.Line, on_one_line(call.FunctionName),
                       has_file ? on_one_line(call.FileName) : ""});
    }
  }
  return lines;
}

}  // namespace pagescope::probe
