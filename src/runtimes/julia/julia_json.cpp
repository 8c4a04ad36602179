#include "runtimes/julia/julia_json.h"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/error.h"
#include "text/escape.h"

namespace pagescope {
namespace {

constexpr size_t kFlushBytes = size_t{256} << 10;
constexpr std::string_view kGarbage = R"("garbage",)";

class JuliaJsonWriter {
 public:
  JuliaJsonWriter(const TypeTable& types, Output& output) : types_(types), output_(output) {
    entries_.reserve(types.names().size());
    for (const std::string& name : types.names()) entries_.push_back(json_string(name) + ',');
  }

  void write(const std::vector<Page>& pages) {
    text_ = R"({"pages":[)";
    for (const Page& page : pages)
      if (page.header.kind == format::page_kind::kPool) write_page(page);
    end_list("]}");
    output_.write(text_);
  }

 private:
  void write_page(const Page& page) {
    repeat(fmt::format(R"({{"address": "{:#x}","object_size":{},"objects":[)", page.header.address,
                       page.header.slot_size),
           1);
    if (page.live) {
      write_slots(page);
    } else {
      text_ += R"("empty")";
    }
    end_list("]},");
  }

  void write_slots(const Page& page) {
    format::decode_slots({page.header, page.slots}, runs_);
    uint64_t listed = 0;
    for (const format::Run& run : runs_) {
      const bool live = format::state_of(run.code) == format::slot::kLive;
      repeat(live ? entries_[index_of(types_.resolve(format::name_of(run.code)))] : kGarbage,
             run.count);
      listed += run.count;
    }
    if (page.header.slot_size) repeat(kGarbage, format::slot_count(page.header) - listed);
  }

  // Flushes before it appends, so that end_list still finds the last comma.
  void repeat(std::string_view entry, uint64_t count) {
    for (; count > 0; --count) {
      if (text_.size() >= kFlushBytes) {
        output_.write(text_);
        text_.clear();
      }
      text_ += entry;
    }
  }

  void end_list(std::string_view closing) {
    if (text_.back() == ',') text_.pop_back();
    text_ += closing;
  }

  const TypeTable& types_;
  Output& output_;
  std::vector<std::string> entries_;  // by TypeId: its name, quoted once, and a comma
  std::vector<format::Run> runs_;
  std::string text_;
};

}  // namespace

void export_julia_json(const Snapshot& snapshot, Output& output) {
  for (const Page& page : snapshot.pages)
    if (traits_of(page.header).group == PageGroup::pages &&
        page.header.kind != format::page_kind::kPool)
      throw Error(
          "julia-json cannot hold regions, whose objects vary in size; use --format csv --table "
          "pages");
  JuliaJsonWriter(snapshot.types, output).write(snapshot.pages);
}

}  // namespace pagescope
