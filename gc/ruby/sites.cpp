#include "ruby/sites.h"

#include <array>
#include <filesystem>

#include "recorder/sampler.h"

namespace pagescope::gc::ruby {
namespace {

constexpr uint64_t kAnySize = 40;  // every object has the same chance

struct Sample {
  Value object;
  StackId stack;
  float weight;
};

// Sampling stops before a second Ractor starts, so the VM's own lock guards all of this.
struct State {
  std::shared_ptr<SiteTable> table;
  RubyFolders folders;
  Value tracepoint = 0;
  Sampler sampler;
  std::vector<Sample> samples;
  size_t counted = 0;      // samples before this index are in the table's totals
  size_t collections = 0;  // when the samples were last checked
  AddressMap<uint32_t> frame_numbers;
  std::vector<Value> frames;  // kept alive and in place; a location is an index here, and a line
  AddressMap<uint32_t> slot_sizes;
};

State& state = *new State;

StackId current_stack() {
  std::array<Value, SiteTable::kMaxStackDepth> frames;
  std::array<int, SiteTable::kMaxStackDepth> lines;
  std::array<uint64_t, SiteTable::kMaxStackDepth> locations;
  const int depth = rb_profile_frames(0, frames.size(), frames.data(), lines.data());
  for (int i = 0; i < depth; ++i) {
    uint32_t& number = state.frame_numbers[frames[i]];
    if (!number) {
      state.frames.push_back(frames[i]);
      number = state.frames.size();
    }
    locations[i] = uint64_t{number - 1} << 32 | static_cast<uint32_t>(lines[i]);
  }
  return state.table->stack(locations.data(), depth);
}

void on_new_object(Value tracepoint, void*) {
  if (!state.sampler.is_due(kAnySize) || !state.table) return;
  const double weight = state.sampler.draw(kAnySize, state.table->rate());
  if (weight == 0) return;
  const Value object = rb_tracearg_object(rb_tracearg_from_tracepoint(tracepoint));
  guarded(
      [&] {
        state.samples.push_back({object, current_stack(), static_cast<float>(weight)});
      },
      [](const char*) {
        say("there is no memory for more allocation samples, so sites are off");
        state.table = nullptr;
        state.samples = {};
      });
}

void mark_frames(void*) {
  for (const Value frame : state.frames) rb_gc_mark(frame);
}

void follow_moves(void*) {
  if (state.collections != rb_gc_count()) return;  // unchecked: drop_dead_samples will notice
  for (Sample& sample : state.samples) sample.object = rb_gc_location(sample.object);
}

void find_slot_sizes() {
  state.slot_sizes = {};
  for_each_page(
      [](Value first, Value, size_t size) { state.slot_sizes[vm.page_of(first)] = size; });
}

Weight weight_of(const Sample& sample) {
  return {sample.weight, double{sample.weight} * state.slot_sizes[vm.page_of(sample.object)]};
}

// The script that starts an installed gem's command is under every stack, and explains none.
bool is_launcher(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path();
  return folder == state.folders.commands ||
         (!file.has_extension() && folder.parent_path().parent_path().filename() == "gems");
}

format::Frame frame_at(uint64_t location) {
  const Value frame = state.frames[location >> 32];
  format::Frame described;
  without_raising([&] {
    described.file = vm.text_of(rb_profile_frame_path(frame));
    described.function = vm.text_of(rb_profile_frame_base_label(frame));
    if (described.function.empty())
      described.function = vm.text_of(rb_profile_frame_full_label(frame));
  });
  described.line = static_cast<uint32_t>(location);
  const std::string& file = described.file;
  described.is_user_code = described.line && !file.empty() && file[0] != '<' &&
                           file.rfind(state.folders.library, 0) != 0 && !is_launcher(file) &&
                           described.function != "initialize";
  return described;
}

}  // namespace

void sample_into(std::shared_ptr<SiteTable> table, RubyFolders folders) {
  static const DataType kKeeper{"pagescope", mark_frames, nullptr, nullptr, follow_moves, {}};
  if (!state.tracepoint && table) {
    rb_gc_register_mark_object(rb_data_typed_object_wrap(0, &state, &kKeeper));
    state.tracepoint = rb_tracepoint_new(0, kNewObject, on_new_object, nullptr);
    rb_gc_register_mark_object(state.tracepoint);
  }
  if (!state.tracepoint) return;
  rb_tracepoint_disable(state.tracepoint);
  const NoCollection no_collection;  // finishes one that is under way
  if (table) state.folders = std::move(folders);
  state.table = std::move(table);
  state.samples = {};
  state.counted = 0;
  state.collections = rb_gc_count();
  if (state.table) rb_tracepoint_enable(state.tracepoint);
}

std::shared_ptr<SiteTable> sampled_table() { return state.table; }

bool drop_dead_samples() {
  if (!state.table) return true;
  if (const size_t before = std::exchange(state.collections, rb_gc_count());
      state.collections > before + 1) {
    state.table = nullptr;
    state.samples = {};
    return false;
  }
  if (state.counted < state.samples.size()) find_slot_sizes();
  std::map<std::pair<Value, StackId>, std::pair<Value, Weight>> allocated;
  auto recent = allocated.end();
  size_t kept = 0;
  for (size_t i = 0; i < state.samples.size(); ++i) {
    const Sample sample = state.samples[i];
    if (!is_in_use(sample.object)) continue;
    if (i >= state.counted) {
      const std::pair key(vm.type_key(sample.object), sample.stack);
      if (recent == allocated.end() || recent->first != key)
        recent = allocated.try_emplace(key, sample.object, Weight{}).first;
      recent->second.second += weight_of(sample);
    }
    if (vm.marks_of(sample.object).marked) state.samples[kept++] = sample;
  }
  state.samples.resize(state.counted = kept);
  if (kept < state.samples.capacity() / 8) state.samples.shrink_to_fit();
  for (const auto& [key, sum] : allocated)
    state.table->add_allocated(vm.type_name(sum.first), key.second, sum.second);
  return true;
}

Survivors surviving_samples(TypeNames& names) {
  Survivors survivors;
  if (!state.samples.empty()) find_slot_sizes();
  for (const Sample& sample : state.samples)
    survivors[{vm.page_of(sample.object), names.of(sample.object), sample.stack}] +=
        weight_of(sample);
  return survivors;
}

void write_sites(SiteTable& table, const Survivors& survivors, Snapshot& snapshot) {
  table.write(snapshot, survivors, [](const std::vector<uint64_t>& locations) {
    std::vector<SiteTable::Frames> frames;
    frames.reserve(locations.size());
    for (const uint64_t location : locations) frames.push_back({frame_at(location)});
    return frames;
  });
}

}  // namespace pagescope::gc::ruby
