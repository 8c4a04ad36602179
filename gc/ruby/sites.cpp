#include "ruby/sites.h"

#include <utility>

#include "recorder/sampler.h"
#include "ruby/backtrace.h"
#include "ruby/malloc_hook.h"

namespace pagescope::gc::ruby {
namespace {

constexpr uint64_t kAnySize = 40;  // every object has the same chance

// Sampling stops before a second Ractor starts, so the VM's own lock guards all of this.
struct State {
  std::shared_ptr<SiteTable> table;
  std::weak_ptr<SiteTable> latest;  // even if it was given up
  bool is_forbidden = false;
  Value tracepoint = 0;
  Sampler sampler;
  size_t collections = 0;  // when the samples were last checked
};
State& state = *new State;

// Nothing here may be left half done, since a stack overflow can end it anywhere.
void on_new_object(Value tracepoint, void*) {
  if (!state.sampler.is_due(kAnySize) || !state.table) return;
  SiteTable& table = *state.table;
  const double weight = state.sampler.draw(kAnySize, table.rate);
  if (weight == 0) return;
  const Value object = rb_tracearg_object(rb_tracearg_from_tracepoint(tracepoint));
  table.samples.add(object, current_stack(table), kAnySize, weight);
}

void follow_moves(void*) {
  forget_frames();
  // If they are unchecked, drop_dead_samples will notice.
  if (!state.table || state.collections != rb_gc_count()) return;
  for (Sample& sample : state.table->samples)
    if (sample.address) sample.address = rb_gc_location(sample.address);
}

class SlotSizes {
 public:
  uint32_t of(Value object) {
    if (by_page_.size() == 0)
      for_each_page([&](Value first, Value, size_t size) { by_page_[vm.page_of(first)] = size; });
    return by_page_[vm.page_of(object)];
  }

 private:
  AddressMap<uint32_t> by_page_;
};

// An object has no type yet when it is sampled.
void count_new_samples(SiteTable& table) {
  SlotSizes slot_sizes;
  AddressMap<uint32_t> type_numbers;
  for (Sample& sample : table.samples) {
    const Value object = sample.address;
    if (object && !is_in_use(object)) sample.address = 0;
    if (!sample.address || sample.is_counted) continue;
    const Value key = vm.type_key(object);
    if (!type_numbers.find(key))
      type_numbers.remember(key) = table.type_number(vm.type_name(object));
    table.add_allocated(type_numbers[key], sample.stack(),
                        {sample.weight, double{sample.weight} * slot_sizes.of(object)});
    sample.is_counted = true;
  }
}

}  // namespace

void abandon_samples() {
  sample_blocks_into(nullptr);
  state.table = nullptr;
}

bool would_sample_into(const std::shared_ptr<SiteTable>& table) {
  return table && !state.is_forbidden && table != state.latest.lock();
}

void sample_into(std::shared_ptr<SiteTable> table) {
  if (table && !would_sample_into(table)) return;
  abandon_samples();
  if (state.tracepoint) rb_tracepoint_disable(state.tracepoint);
  if (!table) return;
  if (!state.tracepoint) {
    static const DataType kFollower{"pagescope", [](void*) {}, nullptr, nullptr, follow_moves, {}};
    rb_gc_register_mark_object(rb_data_typed_object_wrap(0, &state, &kFollower));
    state.tracepoint = rb_tracepoint_new(0, kNewObject, on_new_object, nullptr);
    rb_gc_register_mark_object(state.tracepoint);
  }
  forget_frames();
  state.latest = state.table = std::move(table);
  state.collections = rb_gc_count();
  guarded([] { sample_blocks_into(state.table.get()); },
          [](const char* /*then large data goes by the samples of its objects*/) {});
  rb_tracepoint_enable(state.tracepoint);
}

bool forbid_sampling() {
  const bool was_sampling = state.table != nullptr;
  state.is_forbidden = true;
  sample_into(nullptr);
  return was_sampling;
}

bool is_sampling_forbidden() { return state.is_forbidden; }

bool drop_dead_samples() {
  if (!state.table) return true;
  forget_frames();
  if (const size_t before = std::exchange(state.collections, rb_gc_count());
      state.collections > before + 1) {
    abandon_samples();
    return false;
  }
  count_new_samples(*state.table);
  for (Sample& sample : state.table->samples)
    if (sample.address && !vm.marks_of(sample.address).marked) sample.address = 0;
  state.table->samples.tidy();
  return true;
}

OnBlock SnapshotSites::begin(Snapshot& snapshot, TypeNames& names, Marked* marked) {
  if (!state.table) return nullptr;
  const bool is_ours = marked && marked->is_ours;
  if (is_ours) count_new_samples(*state.table);
  SiteChunks& chunks = chunks_.emplace(state.table, snapshot);
  const BlockSamples* blocks = sampled_blocks();
  SlotSizes slot_sizes;
  for (const Sample& sample : state.table->samples) {
    const Value object = sample.address;
    if (is_ours && !(object && marked->bits.contains(object))) continue;
    const double weight = sample.weight;
    chunks.add_survivor(vm.page_of(object), names.of(object), sample.stack(),
                        {weight, weight * slot_sizes.of(object)});
    if (const Data data = data_of(object, slot_sizes.of(object));
        data.bytes && !(data.block && blocks))
      chunks.add_survivor(data.page, names.of(object), sample.stack(),
                          {0, weight * static_cast<double>(data.bytes)});
  }
  if (!blocks) return nullptr;
  if (blocks->was_thinned()) chunks.note_thinning();
  return [&chunks, blocks](const Data& data, pagescope_name type) {
    if (const auto block = blocks->find(data.block))
      chunks.add_survivor(data.page, type, block->stack, {0, block->bytes});
  };
}

void SnapshotSites::write() {
  if (chunks_) chunks_->finish();
}

}  // namespace pagescope::gc::ruby
