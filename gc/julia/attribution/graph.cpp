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
  const LargeObjects& large_objects;
  TypeCache& types;
  Visitor<Graph>& visitor;
  Place<Graph::Shape>& place;
  const Address object;
  const uint32_t piece;

  void count_block(LargeObjects::Block block) const {
    if (const auto large = large_objects.find(object, block))
      visitor.count_data(place, types[large->tag].name, large->start, large->size);
  }

  void count() const {
    const Address page = (object - kHeaderSize) & ~(julia.page_size - 1);
    if (page == place.tallies[0].page || page_state(julia, page) == PageState::allocated)
      visitor.count(place, page, 0);
    else if (!(header_of(object) & kInImage))
      count_block(LargeObjects::Block::own);
  }

  void note_signs() const {
    if (place.shape.container) visitor.postpone(&Graph::note_fill, object, place);
    if (const auto size = place.shape.channel_size; size && load(object + *size) >= INT32_MAX)
      visitor.note(place, {0, format::sign_kind::kUnboundedQueue, place.shape.name, 1});
    if (place.shape.kind == Kind::fields) note_slices(object);
  }

  void note_slices(Address base) const {
    for (const auto& [slice, name] : place.shape.slices)
      if (const Address parent = slice.parent(base))
        visitor.note_slice(place, name, slice.length(base), parent,
                           slice.parents_length(julia, base));
  }

  void scan_fields() const {
    const std::vector<uint32_t>& offsets = place.shape.references;
    // In the survey, push a list's next node first, so that it is visited last. Otherwise the
    // payload of every node would pile up on the stack.
    const bool may_be_list = offsets.size() > 1 && visitor.is_surveying() && visitor.is_crowded();
    for (size_t i = 0; may_be_list && i < offsets.size(); ++i)
      if (const Address target = load(object + offsets[i]); target && tag_of(target) == place.type)
        visitor.reach(target, {});
    for (size_t i = 0; i < offsets.size(); ++i) {
      const auto label = [&] { return label_of_reference(julia, julia.type_of(object), i); };
      if (const Address target = load(object + offsets[i]))
        visitor.reach(target, visitor.step(place, i, label));
    }
  }

  void scan_elements(Address data, size_t length, size_t stride,
                     const std::vector<uint32_t>& offsets) const {
    if (offsets.empty() || !data) return;
    const size_t start = piece * kPieceElements;
    const size_t end = std::min(length, start + kPieceElements);
    if (piece == 0 && end < length)
      visitor.continue_with(object, place, (length + kPieceElements - 1) / kPieceElements);
    const PathId path = visitor.step(place, 0, [] { return HolderTable::kElements; });
    if (piece == 0 && end < length) visitor.note_bulk(path);
    const bool has_slices = !place.shape.slices.empty() && !visitor.is_surveying() &&
                            &offsets == &place.shape.references;
    for (Address element = data + start * stride; element < data + end * stride;
         element += stride) {
      if (has_slices) note_slices(element);
      for (const uint32_t offset : offsets) visitor.reach(load(element + offset), path);
    }
  }

  // A Memory is its length, a pointer to its data, and then either the data or the data's owner.
  void scan_memory() const {
    const Address after_fields = object + 2 * sizeof(Address);
    const Address data = julia.memory.data(object);
    if (data != after_fields && piece == 0) {
      const Address owner = load(after_fields);
      if (owner && owner != object) return visitor.reach(owner, place.path);
      count_block(LargeObjects::Block::data);
    }
    scan_elements(data, julia.memory.length(object), place.shape.stride, place.shape.references);
  }

  void scan_old_array() const {
    static const auto* const kBoxed = new std::vector<uint32_t>(1);
    const auto& fields = julia.array;
    if (fields.how(object) == kOwnedElsewhere) {
      // The owner follows the dimensions, of which the second shares its word with `capacity`.
      const uint64_t further_dimensions = std::max<uint64_t>(fields.dimensions(object), 2) - 2;
      return visitor.reach(words_at(fields.capacity.in(object), 0)[1 + further_dimensions],
                           place.path);
    }
    if (fields.boxed(object) || fields.has_pointers(object))
      scan_elements(fields.data(object), fields.length(object), fields.element_size(object),
                    fields.boxed(object) ? *kBoxed : place.shape.references);
    if (piece != 0) return;
    if (fields.how(object) == kMalloced) count_block(LargeObjects::Block::data);
    visitor.reach(storage_of(julia, object), place.path);
  }
};

}  // namespace

Graph::Shape Graph::shape_of(Address object) {
  Shape shape{julia::shape_of(julia_, tag_of(object)), types_[tag_of(object)].name, true};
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
    const pagescope_name name = types_.intern(slice.name());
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

void Graph::note_fill(Address container, const Place<Shape>& place, Visitor<Graph>& visitor) {
  const auto [entries, room, bytes] = place.shape.container->fill_of(julia_, container);
  visitor.note_container(place, entries, room, bytes);
}

void Graph::visit(Address object, uint32_t piece, Place<Shape>& place, Visitor<Graph>& visitor) {
  if (place.shape.kind == Kind::compiler) return;
  const Visit visit{julia_, large_, types_, visitor, place, object, piece};
  if (piece == 0 && visitor.is_counting()) visit.count();
  if (piece == 0 && !visitor.is_surveying()) visit.note_signs();
  switch (place.shape.kind) {
    case Kind::module: {
      const std::lock_guard lock(modules_.mutex);
      return modules_.list.push_back(object);
    }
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
