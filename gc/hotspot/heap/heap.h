// The regions or spaces of the heap and the objects in them, at one safepoint.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "hotspot/layout/classes.h"

namespace pagescope::gc::hotspot {

// The regions of a humongous object count as one, and so does a whole space of Serial or Parallel.
struct Region {
  Range range;
  Address top;  // objects end here
  pagescope_page_kind kind;
};

struct Object {
  Address address;
  Class type;
  uint64_t size;
};

// Each thread needs a copy, which must not outlive the first.
class Heap {
 public:
  Heap(const Layout& jvm, SnapshotWriter* snapshot);

  // Those that are committed, in address order.
  const std::vector<Region>& regions() const { return regions_; }
  // The JavaThread of each platform thread.
  std::vector<Address> threads() const;

  // The class that the object's header names, unchecked. The header must lie in a region.
  [[gnu::always_inline]] Address klass_at(Address object) const {
    const auto& header = layout.object;
    if (!header.classes) return load<Address>(object + header.class_word);
    return header.classes->expand(load<uint32_t>(object + header.class_word) >>
                                  header.class_word_shift);
  }
  // As Classes::find.
  [[gnu::always_inline]] const Class& class_at(Address object) {
    return classes.find(klass_at(object));
  }

  // 0 for no class, or if it would not end by `limit`.
  uint64_t size_at(Address object, const Class& type, Address limit) const {
    if (type.size > limit - object) return 0;
    if (type.kind == Class::Kind::plain) return type.size;
    const uint64_t size = (unaligned_size(object, type) + alignment_mask_) & ~alignment_mask_;
    return size >= type.size && size <= limit - object ? size : 0;
  }

  // For an address that the JVM holds as a reference. Throws if no whole object is there.
  // For speed the class is not copied, so it is good only until the next call.
  [[gnu::always_inline]] std::pair<const Class&, uint64_t> class_and_size_at(Address address) {
    const Address limit = top_of(address);
    if (address >= limit || (address & alignment_mask_))
      refuse_layout("a reference leads outside the heap's objects");
    const Class& type = class_at(address);
    const uint64_t size = size_at(address, type, limit);
    if (!size) refuse_layout("a reference leads to no object");
    return {type, size};
  }
  Object object_at(Address address) {
    const auto [type, size] = class_and_size_at(address);
    return {address, type, size};
  }

  Address reference_at(Address slot) const {
    if (layout.object.reference_size == sizeof(Address)) return load<Address>(slot);
    const auto narrow = load<uint32_t>(slot);
    return narrow ? layout.object.references.expand(narrow) : 0;
  }

  // Calls visit(object) for each slot that is not null.
  template <class Visit>
  [[gnu::always_inline]] void each_in(Range slots, Visit visit) const {
    for (Address slot = slots.start; slot < slots.end; slot += layout.object.reference_size)
      if (const Address object = reference_at(slot)) visit(object);
  }

  // For an array of references whose size has been checked.
  Range elements_of(Address array, const Class& type) const {
    const uint64_t length = load<uint32_t>(array + layout.object.array_length);
    return {array + type.size, array + type.size + length * layout.object.reference_size};
  }
  // The slots of an array of references, or of the static references in a mirror.
  Range slots_of(const Object& object) const {
    const bool is_array = object.type.kind == Class::Kind::references;
    if (!is_array && object.type.kind != Class::Kind::mirror) return {};
    const Offset count = is_array ? layout.object.array_length : layout.mirror.static_references;
    const uint64_t bytes =
        uint64_t{load<uint32_t>(object.address + count)} * layout.object.reference_size;
    return {object.address + object.type.size,
            object.address + std::min(object.size, object.type.size + bytes)};
  }

  // Calls visit(field's name, object) for each of a class's own static fields that is not null.
  template <class Visit>
  void each_static(Address klass, Visit visit) {
    const Address mirror = classes.mirror_of(klass);
    const Range slots = mirror ? slots_of(object_at(mirror)) : Range{};
    if (slots.start == slots.end) return;
    if (!classes.constants_of(klass)) return;
    for (const Field& field : declared_fields(layout, memory, klass))
      if (field.is_static && slots.contains(mirror + field.offset))
        if (const Address object = reference_at(mirror + field.offset)) visit(field.name, object);
  }
  std::string class_name_of(Address object) {
    return classes.name_of(object_at(object).type.klass);
  }

  // An array's slots are visited a piece at a time, so that a long one never fills a trace's stack.
  static Range piece_of(Range slots, uint32_t piece) {
    const Address start = slots.start + piece * kPieceBytes;
    return {start, std::min(slots.end, start + kPieceBytes)};
  }

  static uint32_t pieces_in(Range slots) { return (slots.size() + kPieceBytes - 1) / kPieceBytes; }

  // The address of the page that an object is recorded on.
  Address page_of(Address object) const {
    if (!layout.heap.region_size) return slice_of(object);
    return object - ((object - layout.heap.start) & (layout.heap.region_size - 1));
  }

  // A space is recorded as several pages, which begin at objects. The walk adds them in order.
  void add_slice(Address start) { slices_.push_back(start); }

  const Layout& layout;
  const ReadableMemory memory;
  Classes classes;

 private:
  static constexpr uint64_t kPieceBytes = 1024;

  Address slice_of(Address object) const {
    if (object - recent_slice_.start >= recent_slice_.size()) find_slice(object);
    return recent_slice_.start;
  }
  void find_slice(Address object) const;
  void list_regions();
  void list_spaces();

  Address top_of(Address address) const {
    if (tops_.empty()) {
      for (const Region& space : regions_)
        if (space.range.contains(address)) return space.top;
    }
    const uint64_t index = (address - layout.heap.start) >> region_shift_;
    return index < tops_.size() ? tops_[index] : 0;
  }

  uint64_t unaligned_size(Address object, const Class& type) const {
    if (!type.is_array()) return special_size(object, type);
    return type.size +
           (uint64_t{load<uint32_t>(object + layout.object.array_length)} << type.element_shift);
  }
  uint64_t special_size(Address object, const Class& type) const;
  pagescope_page_kind kind_of(int tag) const;

  const uint64_t alignment_mask_;
  const unsigned region_shift_;
  std::vector<Region> regions_;
  std::vector<Address> tops_;  // by region number; 0 where no object can start
  std::vector<Address> slices_;
  mutable Range recent_slice_;
};

}  // namespace pagescope::gc::hotspot
