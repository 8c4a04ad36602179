#include "report/model/native_explanation.h"

#include <fmt/core.h>

#include "report/text/shorten.h"
#include "text/units.h"

namespace pagescope {
namespace {

namespace kind = format::owner_kind;

// As in "1,600 Zlib::Deflate at ARCHIVE[].@stream keep".
std::string subject_of(const OwnerUsage& owner) {
  if (owner.kind == kind::kThreads) return "local variables keep";
  if (owner.kind == kind::kMappings) return "the program's own mappings keep";
  if (owner.kind == kind::kLibrary)
    return owner.holders.empty() ? fmt::format("the variables of {} keep", brief(owner.name))
                                 : fmt::format("the variable {} keeps", brief(owner.name));
  const bool has_one_holder = owner.kind != kind::kDead && !owner.holders.empty() &&
                              owner.holders.front().bytes >= owner.blocks.resident / 10 * 9;
  return fmt::format("{}{}{}{} {}", owner.objects ? format_count(owner.objects) + ' ' : "",
                     owner.kind == kind::kDead ? "dead " : "", brief(owner.name),
                     has_one_holder ? " at " + brief(owner.holders.front().path) : "",
                     owner.objects == 1 ? "keeps" : "keep");
}

std::string mappings_of(const OwnerUsage& owner) {
  const std::string count = format_count(owner.blocks.count, "mapping");
  return owner.path.empty() ? count + " of anonymous memory"
                            : fmt::format("{} of {}", count, brief(name_of_mappings(owner)));
}

std::string clause_for(const OwnerUsage& owner) {
  const std::string size = format_bytes(owner.blocks.resident);
  if (owner.kind == kind::kSymbols)
    return fmt::format("every {} is kept for good, and they take about {}", brief(owner.name),
                       size);
  if (owner.is_mapping() && owner.kind == kind::kUnknown)
    return fmt::format("{} is resident in {}, with no owner found", size, mappings_of(owner));
  if (owner.is_mapping())
    return fmt::format("{} {} resident in {}{}", subject_of(owner), size, mappings_of(owner),
                       owner.kind == kind::kDead ? ", until their finalizers run" : "");
  const std::string blocks = format_count(owner.blocks.count, "block");
  if (owner.kind == kind::kUnknown)
    return fmt::format("no owner was found for about {} in {} from malloc", size, blocks);
  if (owner.kind != kind::kUnreferenced)
    return fmt::format("{} about {} from malloc", subject_of(owner), size);
  const std::string library = owner.sites.empty() ? "" : owner.sites.front().library;
  return fmt::format("nothing points to about {} in {} from malloc{}", size, blocks,
                     library.empty() ? "" : ", which " + brief(library) + " allocated");
}

}  // namespace

std::string summary_of_owner(const Finding& finding) {
  const OwnerUsage& owner = *finding.owner;
  const char* title = finding.cause == Cause::mapped       ? "Mapped memory"
                      : finding.cause == Cause::finalizers ? "Finalizers"
                      : finding.cause == Cause::code       ? "Code"
                      : owner.kind == kind::kUnreferenced  ? "Native leak"
                                                           : "Native memory";
  if (owner.blocks.resident >= finding.bytes / 10 * 9)
    return fmt::format("{}: {}.", title, clause_for(owner));
  return fmt::format("{}: about {} in all. The largest part: {}.", title,
                     format_bytes(finding.bytes), clause_for(owner));
}

std::string advice_on_owner(const Finding& finding) {
  const OwnerUsage& owner = *finding.owner;
  if (finding.cause != Cause::native && finding.cause != Cause::mapped) return {};
  const std::string find_line =
      owner.sites.empty() ? " Run again with --sites to see the line that allocates it." : "";
  if (owner.kind == kind::kUnreferenced)
    return "This memory is never freed. Free it when you are done with it, or if the leak is "
           "inside a library, update the library or avoid the call." +
           find_line;
  if (owner.kind == kind::kDead)
    return "Unmap each one when you are done with it: the collector does not see their size.";
  if (owner.is_mapping())
    return "Unmap what you are done with, or map a part at a time." + find_line;
  if (owner.is_of_objects())
    return "Keep fewer of them or, if the type allows it, release each one when you are done with "
           "it.";
  return "Free what is no longer needed." + find_line;
}

}  // namespace pagescope
