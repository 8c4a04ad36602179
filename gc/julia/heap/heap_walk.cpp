#include "julia/heap/heap_walk.h"

#include <algorithm>

namespace pagescope::gc::julia {

HeapWalk::HeapWalk(const Runtime& julia, SnapshotWriter& snapshot, Serializer& pages,
                   Spelling spelling)
    : julia_(julia),
      snapshot_(snapshot),
      types_(julia, snapshot, spelling),
      serializer_(pages),
      large_(julia) {}

void HeapWalk::walk_pools(Crew& crew, NativeOffers* offers, bool is_only_for_garbage) {
  const std::vector<Address> starts = pages_in_state(julia_, PageState::allocated);
  for (auto& [number, stripe] : stripes_) stripe.pages = {};
  for (auto first = starts.begin(), end = first; first != starts.end(); first = end) {
    const Address number = *first / Stripe::kBytes;
    end = std::lower_bound(first, starts.end(), (number + 1) * Stripe::kBytes);
    stripes_[number].pages = {&*first, static_cast<size_t>(end - first)};
  }
  std::vector<Stripe*> tasks;
  tasks.reserve(stripes_.size());
  for (auto& [number, stripe] : stripes_) tasks.push_back(&stripe);

  std::deque<StripeWalk> walks;
  while (walks.size() < crew.size())
    walks.emplace_back(StripeWalk::Shared{julia_, snapshot_, serializer_, types_, large_, offers,
                                          is_only_for_garbage});
  crew.share_out(tasks.size(),
                 [&](size_t member, size_t task) { walks[member].walk(*tasks[task]); });
  for (StripeWalk& walk : walks) {
    walk.flush();
    for (; !walk.live_roots.empty(); walk.live_roots.pop_front())
      live_roots_.push_back(walk.live_roots.front());
  }
  std::sort(live_roots_.begin(), live_roots_.end());
}

void HeapWalk::write_large_objects(NativeOffers* offers, bool only_dead) {
  large_.for_each([&](const LargeObject& large) {
    const bool live = is_marked(large.object);
    if (live && only_dead) return;
    if (offers && live && large.object - large.start < large.size)
      if (const TypeInfo type = types_[tag_of(large.object)]; type.may_point_outside())
        offers->add(large.object, type);
    pagescope_begin_page(&serializer_, {large.start, large.size, large.kind, 0, 0});
    if (live)
      pagescope_write_live(&serializer_, types_[large.tag].name, large.size, 0);
    else
      pagescope_write_garbage(&serializer_, types_[large.tag].name, large.size);
    pagescope_end_page(&serializer_);
  });
}

void HeapWalk::first_of_two_passes(Crew& crew) {
  large_.list();
  walk_pools(crew, nullptr, true);
  write_large_objects(nullptr, true);
}

void HeapWalk::last_pass(Crew& crew) {
  large_.list();
  const auto offers =
      snapshot_.offers() ? std::make_unique<NativeOffers>(julia_, snapshot_) : nullptr;
  if (offers) offers->add_symbols();
  walk_pools(crew, offers.get(), false);
  stripes_.clear();
  write_large_objects(offers.get(), false);
}

}  // namespace pagescope::gc::julia
