#include "julia/heap/stripe_walk.h"

#include <algorithm>

namespace pagescope::gc::julia {

SlotMeaning StripeWalk::meaning_of(uint64_t key) {
  const bool is_live = key & kMarked;
  if (is_live && shared_.is_only_for_garbage) return {};
  const TypeInfo type = types_[key & ~kHeaderBits];
  return {format::slot_code(type.name, is_live ? PAGESCOPE_SLOT_LIVE : PAGESCOPE_SLOT_GARBAGE),
          type.is_array || ((type.is_root || type.may_point_outside()) && is_live)};
}

void StripeWalk::look_at(uint64_t slot) {
  const Address object = slot + kHeaderSize;
  const TypeInfo type = types_[tag_of(object)];
  if (type.is_root) live_roots.push_back(object);
  if (type.is_array) shared_.large.claim_storage(object);
  if (shared_.offers && type.may_point_outside() && is_marked(object))
    shared_.offers->add(object, type);
}

format::PageHeader StripeWalk::header_of_page(const PoolPage& page) const {
  return {page.start, shared_.julia.page_size, PAGESCOPE_PAGE_POOL, page.slot_size, kFirstSlot};
}

void StripeWalk::remember_garbage(const PoolPage& page) {
  constexpr uint64_t kRoomForStripe = 256U << 10;
  if (!page.may_have_garbage) return;
  slots_.read(page);
  if (slots_.is_all_empty()) return;
  const format::PageHeader header = header_of_page(page);
  if (!budget::allows(kRoomForStripe)) {
    shared_.snapshot.omit(
        "to stay within its memory budget, the profiler shows some garbage as empty");
    garbage_.add(header, nullptr, 0);
  } else if (slots_.palette_slots()) {
    garbage_.add_palette(header, *slots_.palette_slots());
  } else {
    garbage_.add(header, slots_.runs().data(), slots_.runs().size());
  }
}

void StripeWalk::write_over(const format::EncodedPage& earlier, const PoolPage& page) {
  const format::PageHeader header = header_of_page(page);
  format::decode_slots(earlier, runs_);
  slots_.expand_to(codes_);
  codes_.resize(format::slot_count(header));
  size_t index = 0;
  for (const format::Run& run : runs_)
    for (const size_t end = std::min(index + run.count, codes_.size()); index < end; ++index)
      codes_[index] = codes_[index] == PAGESCOPE_SLOT_EMPTY ? run.code : codes_[index];
  pagescope_write_slots(serializer_.get(), for_hooks(header), codes_.data(), codes_.size());
}

// A page on which the first pass found nothing alive is no longer in the heap.
void StripeWalk::write_alone(const format::EncodedPage& earlier) {
  format::decode_slots(earlier, runs_);
  pagescope_begin_page(serializer_.get(), for_hooks(earlier.header));
  for (const format::Run& run : runs_)
    pagescope_write_run(serializer_.get(), run.code, run.count, 0);
  pagescope_end_page(serializer_.get());
}

void StripeWalk::walk(Stripe& stripe) {
  if (shared_.is_only_for_garbage) {
    for_each_pool_page(shared_.julia, stripe.pages,
                       [&](const PoolPage& page) { remember_garbage(page); });
    stripe.garbage = garbage_.take();
    return stripe.garbage.shrink_to_fit();
  }
  const std::string garbage = std::move(stripe.garbage);
  format::PageDecoder decoder(garbage);
  const auto next = [&] { return decoder.done() ? std::nullopt : std::optional(decoder.next()); };
  std::optional<format::EncodedPage> earlier = next();
  for_each_pool_page(shared_.julia, stripe.pages, [&](const PoolPage& page) {
    for (; earlier && earlier->header.address < page.start; earlier = next()) write_alone(*earlier);
    slots_.read(page);
    if (!earlier || earlier->header.address != page.start)
      return slots_.write_to(*serializer_, header_of_page(page));
    write_over(*earlier, page);
    earlier = next();
  });
  for (; earlier; earlier = next()) write_alone(*earlier);
}

}  // namespace pagescope::gc::julia
