#include "runtimes/julia/page_profile_import.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "format/chunk.h"
#include "format/pages.h"
#include "format/records.h"

namespace pagescope::page_profile {
namespace {

using format::ChunkKind;

constexpr size_t kBatchBytes = size_t{1} << 20;
constexpr uint32_t kSnapshot = 1;
constexpr uint32_t kDataTypeSize = 64;  // with its tag, on Julia 1.12

// Name ids are the reader's indices. That leaves 0, which no name may have, to the word "empty".
static_assert(Reader::kEmpty == 0);

// Encoded pages, kept as compressed chunks.
class Batches {
 public:
  void add(const format::PageHeader& page, const std::vector<uint32_t>& codes) {
    encoder_.add_slots(page, codes.data(), codes.size());
    if (encoder_.size() >= kBatchBytes) flush();
  }

  std::deque<std::string>& chunks() {
    if (encoder_.size()) flush();
    return chunks_;
  }

 private:
  void flush() {
    chunks_.push_back(format::encode_chunk(ChunkKind::pages, kSnapshot, encoder_.take()));
    chunks_.back().shrink_to_fit();
  }

  format::PageEncoder encoder_;
  std::deque<std::string> chunks_;
};

// The pages of a profile, each as its best listing has it.
class Pages {
 public:
  void add(const Listing& listing) {
    const bool has_slots = listing.objects != std::vector{Reader::kEmpty};
    codes_.clear();
    if (has_slots)
      for (const uint32_t name : listing.objects)
        codes_.push_back(name <= Reader::kGarbage
                             ? format::slot_code(Reader::kGarbage, format::slot::kGarbage)
                             : format::slot_code(name, format::slot::kLive));
    // A later pass knows more, except that it says "empty" of the pages that it skips.
    const auto [best, is_new] = best_.try_emplace(listing.address, kept_.size());
    if (!is_new) {
      if (!has_slots) return;
      kept_[std::exchange(best->second, kept_.size())] = false;
    }
    kept_.push_back(true);
    listings_.add(
        {listing.address, kPageBytes, format::page_kind::kPool, listing.object_size, kFirstSlot},
        codes_);
  }

  size_t size() const { return best_.size(); }

  template <class Visit>
  void each(Visit&& visit) {
    size_t number = 0;
    std::vector<format::Run> runs;
    for (const std::string_view chunk : listings_.chunks()) {
      const std::string payload = format::decode_chunk_payload(
          format::decode_chunk_header(chunk.substr(0, format::kChunkHeaderSize)).value(),
          chunk.substr(format::kChunkHeaderSize));
      for (format::PageDecoder decoder(payload); !decoder.done();) {
        const format::EncodedPage page = decoder.next();
        if (!kept_[number++]) continue;
        format::decode_slots(page, runs);
        visit(page.header, runs);
      }
    }
  }

 private:
  Batches listings_;
  std::vector<bool> kept_;                     // by listing
  std::unordered_map<uint64_t, size_t> best_;  // the listing, by address
  std::vector<uint32_t> codes_;
};

bool varies_in_size(std::string_view name) {
  const std::string_view base = name.substr(0, name.find('{'));
  return base == "String" || base == "SimpleVector" || base == "Buffer" || base == "Memory" ||
         base == "AtomicMemory" || base == "GenericMemory";
}

// Julia lists a DataType object under the name of the type that it describes. Where the instances
// all have one size, a lone namesake of a DataType's size is that object. The result is by name.
std::vector<bool> find_type_objects(Pages& pages, const std::vector<std::string>& names) {
  std::vector<bool> found(names.size());
  // Our own export names them rightly.
  if (std::find(names.begin(), names.end(), "DataType") != names.end()) return found;
  std::vector<uint64_t> of_that_size(names.size());
  std::vector<uint64_t> of_other_sizes(names.size());
  pages.each([&](const format::PageHeader& page, const std::vector<format::Run>& runs) {
    auto& counts = page.slot_size == kDataTypeSize ? of_that_size : of_other_sizes;
    for (const format::Run& run : runs) counts[format::name_of(run.code)] += run.count;
  });
  for (size_t name = Reader::kGarbage + 1; name < names.size(); ++name)
    found[name] = of_that_size[name] == 1 && of_other_sizes[name] && !varies_in_size(names[name]);
  return found;
}

std::vector<std::string> caveats(size_t unlisted_pages) {
  std::vector<std::string> sentences{
      "Julia's built-in page profile has no big objects, array data or RSS, and shows dead old "
      "objects as live; `pagescope run` records an exact and complete capture",
      "it gives no types of garbage and mixes garbage with empty slots, so each type's garbage is "
      "unknown, not 0; it may also count a type's own DataType as one of its objects"};
  if (unlisted_pages)
    sentences.push_back(fmt::format(
        "it says only \"empty\" of {} page{}, counted here as empty; Julia also says that of "
        "live pages that its sweep skipped, so live objects may be missing",
        unlisted_pages, unlisted_pages == 1 ? "" : "s"));
  return sentences;
}

void write_capture(Pages& pages, std::vector<std::string> names, const Sink& sink) {
  const std::vector<bool> has_type_object = find_type_objects(pages, names);
  const auto data_type = static_cast<uint32_t>(names.size());
  names.emplace_back("DataType");
  names[Reader::kGarbage] = "(garbage or empty slots)";

  format::Process process;
  process.runtime = "julia";
  sink(format::encode_file_header());
  sink(format::encode_chunk(ChunkKind::process, 0, format::encode(process)));

  format::Commit commit;
  commit.trigger = "take_page_profile";
  format::HeapTraits& heap = commit.heaps.emplace_back();
  heap.name = "Julia's heap";
  heap.page_size = kPageBytes;
  heap.is_partial = true;
  const auto add_chunk = [&](ChunkKind kind, std::string_view payload) {
    sink(format::encode_chunk(kind, kSnapshot, payload));
    ++commit.chunks;
  };
  format::Names record;
  // As the recorder does, this cuts a name to the format's limit.
  for (uint32_t id = Reader::kGarbage; id < names.size(); ++id)
    record.names.push_back({id, names[id].substr(0, format::kMaxNameBytes)});
  add_chunk(ChunkKind::names, format::encode(record));

  size_t unlisted_pages = 0;
  format::PageEncoder encoder;
  pages.each([&](const format::PageHeader& page, std::vector<format::Run>& runs) {
    unlisted_pages += runs.empty();
    for (format::Run& run : runs)
      if (page.slot_size == kDataTypeSize && has_type_object[format::name_of(run.code)])
        run.code = format::slot_code(data_type, format::slot::kLive);
    encoder.add(page, runs.data(), runs.size());
    if (encoder.size() >= kBatchBytes) add_chunk(ChunkKind::pages, encoder.take());
  });
  if (encoder.size()) add_chunk(ChunkKind::pages, encoder.take());
  sink(format::encode_chunk(ChunkKind::commit, kSnapshot, format::encode(commit)));

  for (const std::string& caveat : caveats(unlisted_pages))
    sink(format::encode_chunk(ChunkKind::notice, 0, format::encode(format::Notice{0, caveat})));
  sink(format::encode_chunk(ChunkKind::end, 0, ""));
}

}  // namespace

void convert(Source source, const Sink& sink) {
  Reader reader(std::move(source));
  Pages pages;
  for (Listing listing; reader.next(listing);) pages.add(listing);
  if (pages.size() == 0)
    throw Refused(
        "is a Julia page profile with no pages, which Julia writes while its collector is off; "
        "call GC.enable(true) and take it again");
  write_capture(pages, reader.names(), sink);
}

}  // namespace pagescope::page_profile
