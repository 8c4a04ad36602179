#include "julia/attribution/graph.h"

#include <algorithm>

#include "julia/attribution/groups.h"

namespace pagescope::gc::julia {
namespace {

using Kind = Shape::Kind;

// An array is scanned this many elements at a time, so that the stack stays short.
constexpr size_t kPieceElements = 256;

// Values of an array's `how`, before 1.11.
constexpr uint64_t kMalloced = 2;
constexpr uint64_t kOwnedElsewhere = 3;

// One object, or one piece of an array.
struct Visit {
  const Runtime& julia;
  HeapWalk& walk;
  Tracer<Graph>& tracer;
  Place<Graph::Shape>& place;
  const Address object;
  const uint32_t piece;

  void count_block(LargeObjects::Block block) const {
    if (const auto large = walk.large_objects().find(object, block))
      tracer.count_data(place, walk.types()[large->tag].name, large->start, large->size);
  }

  void count() const {
    const Address page = (object - kHeaderSize) & ~(julia.page_size - 1);
    if (page == place.tallies[0].page || page_state(julia, page) == PageState::allocated)
      tracer.count(place, page, 0);
    else if (!(header_of(object) & kInImage))
      count_block(LargeObjects::Block::own);
  }

  void note_signs() const {
    if (place.shape.container) {
      const auto [entries, room, bytes] = place.shape.container->fill_of(julia, object);
      tracer.note_container(place, entries, room, bytes);
    }
    if (const auto size = place.shape.channel_size; size && load(object + *size) >= INT32_MAX)
      tracer.note(place, {0, format::sign_kind::kUnboundedQueue, place.shape.name, 1});
    if (place.shape.kind == Kind::fields) note_slices(object);
  }

  void note_slices(Address base) const {
    for (const auto& [slice, name] : place.shape.slices)
      if (const Address parent = slice.parent(base))
        tracer.note_slice(place, name, slice.length(base), parent,
                          slice.parents_length(julia, base));
  }

  void scan_fields() const {
    const std::vector<uint32_t>& offsets = place.shape.references;
    const auto reach = [&](size_t i, Address target) {
      const auto label = [&] { return label_of_reference(julia, julia.type_of(object), i); };
      tracer.reach(target, tracer.step(place, i, label));
    };
    // The survey takes the next link of a list last. Else every node's payload would wait.
    for (size_t i = 0; i < offsets.size() && offsets.size() > 1 && tracer.is_surveying(); ++i)
      if (const Address target = load(object + offsets[i]); target && tag_of(target) == place.type)
        reach(i, target);
    for (size_t i = 0; i < offsets.size(); ++i)
      if (const Address target = load(object + offsets[i])) reach(i, target);
  }

  void scan_elements(Address data, size_t length, size_t stride,
                     const std::vector<uint32_t>& offsets) const {
    if (offsets.empty() || !data) return;
    const size_t start = piece * kPieceElements;
    const size_t end = std::min(length, start + kPieceElements);
    if (end < length) tracer.continue_with(object, place, piece + 1);
    const PathId path = tracer.step(place, 0, [] { return HolderTable::kElements; });
    if (piece == 0 && end < length) tracer.note_bulk(path);
    const bool has_slices = !place.shape.slices.empty() && !tracer.is_surveying() &&
                            &offsets == &place.shape.references;
    for (Address element = data + start * stride; element < data + end * stride;
         element += stride) {
      if (has_slices) note_slices(element);
      for (const uint32_t offset : offsets) tracer.reach(load(element + offset), path);
    }
  }

  // A Memory is its length, a pointer to its data, and then either the data or the data's owner.
  void scan_memory() const {
    const Address after_fields = object + 2 * sizeof(Address);
    const Address data = julia.memory.data(object);
    if (data != after_fields && piece == 0) {
      const Address owner = load(after_fields);
      if (owner && owner != object) return tracer.reach(owner, place.path);
      count_block(LargeObjects::Block::data);
    }
    scan_elements(data, julia.memory.length(object), place.shape.stride, place.shape.references);
  }

  void scan_old_array() const {
    static const auto* const kBoxed = new std::vector<uint32_t>(1);
    const auto& fields = julia.array;
    if (fields.how(object) == kOwnedElsewhere) {
      const uint64_t further_dimensions = std::max<uint64_t>(fields.dimensions(object), 2) - 2;
      return tracer.reach(words_at(fields.capacity.in(object), 0)[1 + further_dimensions],
                          place.path);
    }
    if (fields.boxed(object) || fields.has_pointers(object))
      scan_elements(fields.data(object), fields.length(object), fields.element_size(object),
                    fields.boxed(object) ? *kBoxed : place.shape.references);
    if (piece != 0) return;
    if (fields.how(object) == kMalloced) count_block(LargeObjects::Block::data);
    tracer.reach(storage_of(julia, object), place.path);
  }
};

}  // namespace

Graph::Shape Graph::shape_of(Address object) {
  Shape shape{julia::shape_of(julia_, tag_of(object)), walk_.types()[tag_of(object)].name, true};
  if (shape.kind == Kind::task) shape.references = references_of(julia_, julia_.builtin.task);
  if (shape.kind != Kind::fields && shape.kind != Kind::memory && shape.kind != Kind::old_array)
    return shape;
  const Address type = julia_.type_of(object);
  shape.is_container = !name_in_base(julia_, type).empty() &&
                       julia_.type.name(type) != julia_.builtin.named_tuple_name;
  shape.container = Container::of(julia_, type);
  if (name_in_base(julia_, type) == "Channel")
    if (const auto size = field_named(julia_, type, "sz_max")) shape.channel_size = size->offset;
  const bool is_boxed =
      shape.kind == Kind::memory && julia_.type.elements_boxed(julia_.type.layout(type));
  const Address inside = shape.kind == Kind::fields
                             ? type
                             : julia_.parameters_of(type)[shape.kind == Kind::memory ? 1 : 0];
  for (Slice& slice : Slice::in(julia_, is_boxed ? 0 : inside)) {
    const pagescope_name name = walk_.types().intern(slice.name());
    shape.slices.emplace_back(std::move(slice), name);
  }
  return shape;
}

Kind Graph::kind_of(Address object) {
  if (const Kind* known = kinds_.find(tag_of(object))) return *known;
  return kinds_.remember(tag_of(object)) = julia::shape_of(julia_, tag_of(object)).kind;
}

bool Graph::is_leaf(Address object) {
  const Kind kind = kind_of(object);
  return kind == Kind::leaf || kind == Kind::compiler || kind == Kind::module ||
         (kind == Kind::task && !has_finished(julia_, object));
}

bool Graph::has_nothing_to_add(Address object) {
  const Kind kind = kind_of(object);
  return kind == Kind::compiler || (kind == Kind::leaf && (header_of(object) & kInImage));
}

void Graph::visit(Address object, uint32_t piece, Place<Shape>& place, Tracer<Graph>& tracer) {
  if (place.shape.kind == Kind::compiler) return;
  const Visit visit{julia_, walk_, tracer, place, object, piece};
  if (piece == 0 && tracer.is_counting()) visit.count();
  if (piece == 0 && !tracer.is_surveying()) visit.note_signs();
  switch (place.shape.kind) {
    case Kind::module:
      return modules.push_back(object);
    case Kind::task:  // while it can run, it is a root of its own
      return has_finished(julia_, object) ? visit.scan_fields() : void();
    case Kind::fields:
      return visit.scan_fields();
    case Kind::memory:
      return visit.scan_memory();
    case Kind::old_array:
      return visit.scan_old_array();
    case Kind::simple_vector:
      return visit.scan_elements(object + sizeof(Address), load(object), place.shape.stride,
                                 place.shape.references);
    default:
      return;
  }
}

}  // namespace pagescope::gc::julia
