#include "malloc/blocks/census.h"

#include <algorithm>

namespace pagescope::gc {
namespace {

constexpr uint64_t kMostPages = 4096;

}  // namespace

Census::Census(const MallocSurvey& survey, Residency& residency, BlockIndex* index)
    : survey_(survey), residency_(residency), index_(index) {
  uint64_t total = 0;
  for (const auto* ranges : {&survey.arenas, &survey.mapped_chunks})
    for (const Range range : *ranges) total += range.size();
  while (total / page_size_ > kMostPages) page_size_ *= 2;
}

void Census::add_to_pages(Range range, uint64_t format::MallocPage::*figure) {
  while (range.start < range.end) {
    const uint64_t page = range.start & ~(page_size_ - 1);
    if (!recent_ || recent_->address != page) (recent_ = &pages_[page + 1])->address = page;
    const uint64_t end = std::min(range.end, page + page_size_);
    recent_->*figure += end - range.start;
    range.start = end;
  }
}

void Census::add_used(uint64_t start, BlockFacts facts) {
  const format::Blocks block = weigh_block(start, facts, header_bytes_, residency_);
  used_ += block;
  by_size_[64 - __builtin_clzll(facts.size - 1)] += block;
  if (block.resident < block.bytes && is_inside(survey_.arenas, start))
    absent_in_arenas_ += block.bytes - block.resident;
  const uint64_t first = start - header_bytes_;
  add_to_pages({first, first + facts.size}, &format::MallocPage::used);
  if (index_) index_->add(start, facts);
}

void Census::add_free(Range range, Range trimmable) {
  free_ += range.size();
  free_resident_ +=
      range.size() < BlockIndex::kLargeBytes ? range.size() : residency_.resident_in(range);
  if (trimmable.size()) trimmable_ += residency_.resident_in(trimmable);
  add_to_pages(range, &format::MallocPage::free);
}

void Census::write_to(format::Native& native) {
  native.totals = {used_.bytes,    free_,      used_.resident,
                   free_resident_, trimmable_, survey_.retained};
  for (size_t power = 0; power < by_size_.size(); ++power)
    if (by_size_[power].count) native.sizes.push_back({uint64_t{1} << power, by_size_[power]});
  native.page_size = page_size_;
  recent_ = nullptr;
  pages_.drain([&](uint64_t /*key*/, format::MallocPage page) {
    const Range range{page.address, page.address + page_size_};
    for (const auto* ranges : {&survey_.arenas, &survey_.mapped_chunks})
      for (auto own = first_ending_after(*ranges, range.start);
           own != ranges->end() && own->start < range.end; ++own)
        page.resident += residency_.resident_in(own->within(range));
    native.pages.push_back(page);
  });
}

}  // namespace pagescope::gc
