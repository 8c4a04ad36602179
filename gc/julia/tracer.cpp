#include "julia/tracer.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

using Kind = Shape::Kind;

constexpr unsigned kRecentBits = 12;
// An array is scanned this many elements at a time, so that the stack stays short.
constexpr size_t kBatch = 256;
constexpr size_t kPrefetchDistance = 16;

// Values of an array's `how`, before 1.11.
constexpr uint64_t kMalloced = 2;
constexpr uint64_t kOwnedElsewhere = 3;

}  // namespace

Tracer::Tracer(const Runtime& julia, HeapWalk& walk, HolderTable& table)
    : julia_(julia), walk_(walk), table_(table), recent_contexts_(1U << kRecentBits) {}

const Shape& Tracer::shape_for(Address tag) {
  auto known = shapes_.find(tag);
  if (known == shapes_.end()) known = shapes_.emplace(tag, shape_of(julia_, tag)).first;
  return known->second;
}

inline Tracer::Context& Tracer::context_for(Address tag, PathId path) {
  const uint64_t hash = (tag + static_cast<uint64_t>(path)) * 0x9e3779b97f4a7c15;
  RecentContext& recent = recent_contexts_[hash >> (64 - kRecentBits)];
  if (recent.tag != tag || recent.path != path) recent = {tag, path, &make_context(tag, path)};
  return *recent.context;
}

Tracer::Context& Tracer::make_context(Address tag, PathId path) {
  path = table_.fold(path, tag);
  if (const auto known = contexts_.find({path, tag}); known != contexts_.end())
    return known->second;
  const Shape& shape = shape_for(tag);
  Context context{&shape, tag, path, &table_.held(path, walk_.types()[tag].name), {}};
  if (shape.kind == Kind::fields) {
    for (const Reference& reference : shape.references)
      context.steps.push_back(table_.step(path, tag, reference.label));
  } else if (shape.kind == Kind::old_array || !shape.references.empty()) {
    context.steps.push_back(table_.step(path, tag, HolderTable::kElements));
  }
  return contexts_.emplace(std::pair(path, tag), std::move(context)).first->second;
}

inline void Tracer::count(Address object, Context& context) {
  const Address page = (object - kHeaderSize) & ~(julia_.page_size - 1);
  if (page != context.recent_page) {
    context.recent_page = page;
    context.recent_page_is_pool = page_state(julia_, page) == PageState::allocated;
  }
  if (context.recent_page_is_pool)
    ++context.held->on_page(page).count;
  else if (!(header_of(object) & kInImage))
    count_large(object, context.path);
}

void Tracer::count_large(Address object, PathId path) {
  for (const LargeObject& large : walk_.large_blocks_of(object))
    table_.held(path, walk_.types()[large.tag].name).on_page(large.start) = {1, large.size};
}

inline void Tracer::reach(Address object, PathId path) {
  if (!object || !reached_.insert(object)) return;
  Context& context = context_for(tag_of(object), path);
  const Kind kind = context.shape->kind;
  if (kind == Kind::compiler) return;
  count(object, context);
  if (kind == Kind::module)
    modules.push_back(object);
  else if (kind != Kind::leaf && kind != Kind::task)
    pending_.push_back({object, &context, 0});
}

void Tracer::scan_fields(Address object, const Context& context) {
  const size_t before = pending_.size();
  const std::vector<Reference>& references = context.shape->references;
  for (size_t i = 0; i < references.size(); ++i) {
    reach(load(object + references[i].offset), context.steps[i]);
    // The next link of a list goes last. Else every node's payload would wait on the stack.
    if (pending_.size() > before + 1 && pending_.back().context->tag == context.tag)
      std::swap(pending_.back(), pending_[before]);
  }
}

void Tracer::scan_elements(const Pending& pending, Address data, size_t length, size_t stride,
                           const std::vector<Reference>& references) {
  if (references.empty() || !data) return;
  const size_t end = std::min(length, pending.next_element + kBatch);
  if (end < length) pending_.push_back({pending.object, pending.context, end});
  const PathId path = pending.context->steps[0];
  for (size_t i = pending.next_element; i < end; ++i) {
    if (i + kPrefetchDistance < length) {
      const Address ahead = load(data + (i + kPrefetchDistance) * stride + references[0].offset);
      __builtin_prefetch(reinterpret_cast<void*>(ahead - kHeaderSize));
    }
    for (const Reference& reference : references)
      reach(load(data + i * stride + reference.offset), path);
  }
}

// A Memory is its length, a pointer to its data, and then either the data or the data's owner.
void Tracer::scan_memory(const Pending& pending) {
  const Address memory = pending.object;
  const Address after_fields = memory + 2 * sizeof(Address);
  const Address data = julia_.memory.data(memory);
  if (data != after_fields && pending.next_element == 0) {
    const Address owner = load(after_fields);
    if (owner && owner != memory) return reach(owner, pending.context->path);
    count_large(memory, pending.context->path);
  }
  const Shape& shape = *pending.context->shape;
  scan_elements(pending, data, julia_.memory.length(memory), shape.stride, shape.references);
}

void Tracer::scan_old_array(const Pending& pending) {
  static const auto* const kBoxed = new std::vector<Reference>(1);
  const auto& fields = julia_.array;
  const Address array = pending.object;
  const PathId path = pending.context->path;
  if (pending.next_element == 0) {
    if (fields.how(array) == kOwnedElsewhere) {
      const uint64_t further_dimensions = std::max<uint64_t>(fields.dimensions(array), 2) - 2;
      return reach(words_at(fields.capacity.in(array), 0)[1 + further_dimensions], path);
    }
    if (fields.how(array) == kMalloced) count_large(array, path);
    reach(storage_of(julia_, array), path);
  }
  if (!fields.boxed(array) && !fields.has_pointers(array)) return;
  scan_elements(pending, fields.data(array), fields.length(array), fields.element_size(array),
                fields.boxed(array) ? *kBoxed : pending.context->shape->references);
}

void Tracer::trace(Address object, PathId path) {
  reach(object, path);
  while (!pending_.empty()) {
    const Pending next = pending_.back();
    pending_.pop_back();
    const Shape& shape = *next.context->shape;
    if (shape.kind == Kind::fields)
      scan_fields(next.object, *next.context);
    else if (shape.kind == Kind::memory)
      scan_memory(next);
    else if (shape.kind == Kind::old_array)
      scan_old_array(next);
    else
      scan_elements(next, next.object + sizeof(Address), load(next.object), shape.stride,
                    shape.references);
  }
}

bool Tracer::has_nothing_to_add(Address object) {
  if (!object || reached_.contains(object)) return true;
  const Kind kind = shape_for(tag_of(object)).kind;
  return kind == Kind::compiler || (kind == Kind::leaf && (header_of(object) & kInImage));
}

}  // namespace pagescope::gc::julia
