#include "ruby/attribution/sites.h"

#include <utility>

#include "malloc/sites/malloc_hooks.h"
#include "malloc/sites/native_stack.h"
#include "recorder/host/loaded_files.h"
#include "recorder/sampling/sampler.h"
#include "ruby/attribution/backtrace.h"

namespace pagescope::gc::ruby {
namespace {

constexpr uint64_t kAnySize = 40;  // every object has the same chance

// Sampling stops before a second Ractor starts, so the VM's own lock guards all of this.
struct State {
  std::weak_ptr<SiteTable> latest;  // even if it was given up
  std::atomic<bool> is_forbidden = false;
  bool follows_moves = false, is_hooked = false;
  Sampler sampler;
  size_t collections = 0;  // when the samples were last checked
};
State& state = *new State;

// Nothing here may be left half done, since a stack overflow can end it anywhere.
void on_new_object(Value /*data*/, void* event) {
  if (!state.sampler.is_due(kAnySize) || !sampled_table) return;
  SiteTable& table = *sampled_table;
  const double weight = state.sampler.draw(kAnySize, table.rate);
  if (weight == 0) return;
  const Value object = rb_tracearg_object(event);
  static Locations locations;
  const size_t depth = take_backtrace(table.frames, locations);
  table.samples.add(object, table.stacks.add(locations.data(), depth), kAnySize, weight);
}

size_t unwind_from(const CallerFrame& /*from*/, FrameNames& names, Locations& locations) noexcept {
  return ruby_thread_has_gvl_p() && !rb_during_gc() ? take_backtrace(names, locations) : 0;
}

void follow_moves(void*) {
  forget_frames();
  // If a collection went by unseen, the samples may be dead. follow_samples will drop them.
  if (!sampled_table || state.collections != rb_gc_count()) return;
  for (Sample& sample : sampled_table.load()->samples)
    if (sample.address) sample.address = rb_gc_location(sample.address);
}

}  // namespace

void abandon_samples() { switch_sampling(nullptr); }

bool would_sample_into(const std::shared_ptr<SiteTable>& table) {
  return table && !state.is_forbidden && table != state.latest.lock();
}

void sample_into(std::shared_ptr<SiteTable> table) {
  if (table && !would_sample_into(table)) return;
  abandon_samples();
  if (std::exchange(state.is_hooked, false))
    rb_remove_event_hook(reinterpret_cast<void*>(on_new_object));
  if (!table) return;
  if (!std::exchange(state.follows_moves, true)) {
    static const DataType kFollower{"pagescope", [](void*) {}, nullptr, nullptr, follow_moves, {}};
    rb_gc_register_mark_object(rb_data_typed_object_wrap(0, &state, &kFollower));
  }
  forget_frames();
  state.latest = table;
  use_program_stacks({loaded_file_at(reinterpret_cast<uint64_t>(rb_gc)).extent, unwind_from});
  switch_sampling(std::move(table));
  state.collections = rb_gc_count();
  // A tracepoint would add two calls to every allocation.
  rb_add_event_hook2(on_new_object, kNewObject, 0, kRawHook);
  state.is_hooked = true;
}

bool forbid_sampling() {
  const bool was_sampling = sampled_table != nullptr;
  state.is_forbidden = true;
  sample_into(nullptr);
  return was_sampling;
}

bool is_sampling_forbidden() { return state.is_forbidden; }

bool follow_samples() {
  if (!sampled_table) return true;
  forget_frames();
  if (const size_t before = std::exchange(state.collections, rb_gc_count());
      state.collections > before + 1) {
    abandon_samples();
    return false;
  }
  RubySamples samples(nullptr, nullptr);
  drop_dead_samples(samples);
  return true;
}

void RubySamples::locate(SampleLog& samples, const Found& found) {
  AddressMap<uint32_t> slot_sizes;  // by page
  for (Sample& sample : samples) {
    const Value object = sample.address;
    if (object && !is_in_use(object)) sample.address = 0;
    if (!sample.address) continue;
    if (slot_sizes.size() == 0)
      for_each_page([&](Value first, Value, size_t size) { slot_sizes[vm.page_of(first)] = size; });
    const bool is_live =
        marked_ ? marked_->bits.contains(Marked::counted_bit(object)) : vm.marks_of(object).marked;
    Placement place{vm.page_of(object), vm.type_key(object), slot_sizes[vm.page_of(object)],
                    is_live};
    if (names_ && is_live) {
      place.object = object;
      place.name = names_->of(object);
      const Data data = data_of(object, place.size);
      place.data_page = data.page;
      if (!data.block || !sampled_blocks()) place.data_bytes = data.bytes;  // else the walk adds it
    }
    found(sample, place);
  }
}

}  // namespace pagescope::gc::ruby
