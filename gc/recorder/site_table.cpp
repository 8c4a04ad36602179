#include "recorder/site_table.h"

#include <cstring>

#include "recorder/chunk_batch.h"

namespace pagescope::gc {
namespace {

// A program that keeps compiling new code must not make the table grow for ever.
constexpr size_t kMaxStacks = 100'000;
constexpr size_t kMaxAllocatedEntries = 200'000;

std::vector<uint64_t> locations_in(const std::string* stack) {
  std::vector<uint64_t> locations(stack ? stack->size() / sizeof(uint64_t) : 0);
  if (!locations.empty()) std::memcpy(locations.data(), stack->data(), stack->size());
  return locations;
}

}  // namespace

StackId SiteTable::stack(const uint64_t* locations, size_t count) {
  const std::lock_guard lock(mutex_);
  scratch_.assign(reinterpret_cast<const char*>(locations), count * sizeof(uint64_t));
  if (const auto known = stack_ids_.find(scratch_); known != stack_ids_.end()) return known->second;
  if (stacks_.size() == kMaxStacks) return StackId::unknown;
  const auto added = stack_ids_.emplace(scratch_, static_cast<StackId>(stacks_.size())).first;
  stacks_.push_back(&added->first);
  return added->second;
}

void SiteTable::add_allocated(const std::string& type, StackId stack, Weight weight) {
  const std::lock_guard lock(mutex_);
  const bool is_full = allocated_entries_ >= kMaxAllocatedEntries;
  auto& by_stack = allocated_[is_full && !allocated_.count(type) ? "" : type];
  const auto [entry, is_new] =
      by_stack.try_emplace(is_full && !by_stack.count(stack) ? StackId::unknown : stack);
  entry->second += weight;
  allocated_entries_ += is_new;
}

uint32_t SiteTable::id_of(format::Frame frame) {
  frame.function.resize(std::min(frame.function.size(), format::kMaxNameBytes));
  frame.file.resize(std::min(frame.file.size(), format::kMaxNameBytes));
  const auto [entry, is_new] =
      frame_ids_.try_emplace({frame.function, frame.file, frame.line}, frames_.size());
  if (is_new) frames_.push_back(std::move(frame));
  return entry->second;
}

void SiteTable::resolve_new(const std::vector<const std::string*>& stacks, const Resolve& resolve) {
  std::vector<uint64_t> locations;
  for (const std::string* stack : stacks)
    for (const uint64_t location : locations_in(stack))
      if (resolved_.try_emplace(location).second) locations.push_back(location);
  if (locations.empty()) return;
  std::vector<Frames> frames = resolve(locations);
  for (size_t i = 0; i < locations.size(); ++i)
    for (format::Frame& frame : frames[i])
      resolved_[locations[i]].push_back(id_of(std::move(frame)));
}

void SiteTable::write(Snapshot& snapshot, const Survivors& survivors, const Resolve& resolve) {
  std::unique_lock sampling(mutex_);
  const std::vector<const std::string*> stacks = stacks_;
  const auto allocated = allocated_;
  sampling.unlock();

  using format::Sites;
  Sites blank;
  blank.rate = rate_;
  ChunkBatch<Sites> batch(snapshot, format::ChunkKind::sites, blank);
  const std::lock_guard lock(resolving_);
  resolve_new(stacks, resolve);
  for (const format::Frame& frame : frames_)
    batch.add(&Sites::frames, frame, frame.function.size() + frame.file.size());
  for (const std::string* stack : stacks) {
    format::Stack whole;
    for (const uint64_t location : locations_in(stack))
      whole.frames.insert(whole.frames.end(), resolved_[location].begin(),
                          resolved_[location].end());
    batch.add(&Sites::stacks, whole, whole.frames.size() * sizeof(uint32_t));
  }

  const auto add = [&](auto list, uint64_t page, pagescope_name type, StackId stack, Weight sum) {
    batch.add(list,
              format::Sampled{page, type, static_cast<uint32_t>(stack), sum.count, sum.bytes});
  };
  for (const auto& [key, sum] : survivors)
    add(&Sites::survivors, std::get<0>(key), std::get<1>(key), std::get<2>(key), sum);
  for (const auto& [type, by_stack] : allocated) {
    const pagescope_name name = type.empty() ? 0 : snapshot.intern(type);
    for (const auto& [stack, sum] : by_stack) add(&Sites::allocated, 0, name, stack, sum);
  }
  batch.flush();
}

}  // namespace pagescope::gc
