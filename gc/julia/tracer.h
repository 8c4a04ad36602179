// Follows references from a root, depth first, and counts what no earlier root reached.
#pragma once

#include <deque>
#include <vector>

#include "julia/heap_walk.h"
#include "julia/shapes.h"
#include "recorder/address_set.h"
#include "recorder/holder_table.h"

namespace pagescope::gc::julia {

class Tracer {
 public:
  // After the walk's last pass, in the same pause.
  Tracer(const Runtime& julia, HeapWalk& walk, HolderTable& table);

  void trace(Address object, PathId path);
  // Whether trace() would do nothing.
  bool has_nothing_to_add(Address object);

  // Counted where they were met, but not looked into: each is a root of its own.
  std::vector<Address> modules;

 private:
  // What is the same for all objects of one type at one path.
  struct Context {
    const Shape* shape;
    Address tag;
    PathId path;
    HeldObjects* held;
    std::vector<PathId> steps;  // where each of the shape's references leads
    Address recent_page = 0;
    bool recent_page_is_pool = false;
  };
  struct RecentContext {
    Address tag = 0;
    PathId path{};
    Context* context = nullptr;
  };
  struct Pending {
    Address object;
    Context* context;
    size_t next_element;
  };

  const Shape& shape_for(Address tag);
  Context& context_for(Address tag, PathId path);
  Context& make_context(Address tag, PathId path);
  void reach(Address object, PathId path);
  void count(Address object, Context& context);
  void count_large(Address object, PathId path);
  void scan_fields(Address object, const Context& context);
  void scan_elements(const Pending& pending, Address data, size_t length, size_t stride,
                     const std::vector<Reference>& references);
  void scan_memory(const Pending& pending);
  void scan_old_array(const Pending& pending);

  const Runtime& julia_;
  HeapWalk& walk_;
  HolderTable& table_;
  AddressSet reached_;
  std::unordered_map<Address, Shape> shapes_;
  std::map<std::pair<PathId, Address>, Context> contexts_;
  std::vector<RecentContext> recent_contexts_;
  std::vector<Pending> pending_;
};

}  // namespace pagescope::gc::julia
