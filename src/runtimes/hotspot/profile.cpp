#include "runtimes/profile.h"

#include "analysis/pages/ledger.h"
#include "base/proc.h"
#include "hotspot/shared/traits.h"
#include "runtimes/hotspot/advice.h"
#include "runtimes/hotspot/attach/attached_snapshot.h"

namespace pagescope {

namespace {

bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }

// The length of the Java package that the word starts with, as in java.util.List; 0 if none.
size_t package_length(std::string_view word) {
  const size_t end = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.");
  if (end == std::string_view::npos || !is_lower(word.front()) || word[end - 1] != '.') return 0;
  return word[end] >= 'A' && word[end] <= 'Z' ? end : 0;
}

std::string without_packages(std::string_view text) {
  std::string shorter;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::min(text.find(' '), text.size() - 1) + 1);
    const size_t package = package_length(word);
    shorter.append(package ? "…" : "").append(word.substr(package));
    text.remove_prefix(word.size());
  }
  return shorter;
}

class HotSpotProfile final : public RuntimeProfile {
 public:
  HotSpotProfile() {
    rank = 3;
    name = "hotspot";
    command = "java";
    trivial_program = {"-version"};
    how_to_get = "use a HotSpot JDK 17, 21 or 25, and have a JDK installed when you run `make`";
    attachable = "JVM";
    own_files = {"/libjvm.so"};
    examples = {{"run", "-- java -jar app.jar"},
                {"snap", "$(pgrep -n java) -o heap.pgs --no-holders"},
                {"doctor", "java"}};
    before_counter = {"$$Lambda$", "$Proxy"};
    before_address = {"/0x", ".0x"};  // App$$Lambda/0x0000000800c03000
    part_labels = {{format::part::kFiles, "the JVM and its libraries"}};
    code_type = "java.lang.Class";
  }

  void attach(const AttachRequest& request) const override {
    hotspot::snapshot_by_attaching(request);
  }

  std::string abbreviate(std::string text) const override { return without_packages(text); }

  // The agent gives each frame its jar as its package. If all the user's code is in jars, the jar
  // that has `main` is the application, and not a dependency.
  void name_packages(Samples& samples) const override {
    std::vector<format::Frame>& frames = samples.frames;
    std::string own;
    for (const format::Frame& frame : frames) {
      if (frame.is_user_code && frame.package.empty()) return;
      const size_t dot = frame.function.rfind('.');
      if (frame.is_user_code && frame.function.substr(dot + 1) == "main") own = frame.package;
    }
    for (format::Frame& frame : frames)
      if (frame.package == own) frame.package.clear();
  }

  std::string advice(const Finding& finding, const format::Commit& commit,
                     const std::optional<RegionHeap>& heap) const override {
    return java_advice(finding, commit, humongous_in(heap));
  }

  std::optional<format::HeapTraits> implied_heap(const format::Commit& commit,
                                                 const format::Process& process) const override {
    if (!commit.ledger) return std::nullopt;
    const auto region_size = find_amount(commit.ledger->facts, format::fact::kRegionSize);
    const auto limit = find_amount(commit.ledger->facts, format::fact::kHeapLimit);
    if (!region_size || region_size->value < kSmallestRegion) return std::nullopt;
    return gc::hotspot::g1_traits(
        region_size->value, limit ? std::optional(limit->value) : std::nullopt, process.version);
  }
};

const HotSpotProfile kHotSpot;

}  // namespace

}  // namespace pagescope
