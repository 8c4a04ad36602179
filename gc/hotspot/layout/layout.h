// Where this JVM keeps what we read. Every difference between versions is a field here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hotspot/shared/vm_structs.h"
#include "page_profiler.h"
#include "recorder/ledger/residency.h"

namespace pagescope::gc::hotspot {

using Offset = uint32_t;

// How a 32-bit pointer becomes an address.
struct Compression {
  Address base = 0;
  unsigned shift = 0;

  Address expand(uint32_t narrow) const { return base + (Address{narrow} << shift); }
};

enum class Collector : uint8_t { g1, serial, parallel, z, shenandoah };

struct Layout {
  // Once the JVM is up. Throws an Error for a collector or a version that we do not know.
  explicit Layout(const VmStructs& structs);

  const char* collector_name() const;
  // If not, objects move while the program runs, and only the JVM may read them.
  bool can_walk() const { return collector == Collector::g1 || !spaces.empty(); }
  // Of the heap, with its garbage. Any thread may ask.
  std::optional<uint64_t> used_bytes() const;

  int version;
  Collector collector;

  struct {
    Address start, end;
    uint64_t limit;                           // -Xmx
    uint64_t region_size;                     // this and the rest are G1's
    Address table, table_length, used_bytes;  // where each is kept
  } heap{};

  // Of Serial and Parallel. The two survivor spaces change places, so each is found anew.
  struct Space {
    Address pointer;  // where the address of its record is kept
    pagescope_page_kind kind;
  };
  std::vector<Space> spaces;
  struct {
    Offset bottom, top, end;
  } space{};
  std::string heap_file;  // how the names of ZGC's mappings start

  struct {
    Offset top, tag;
    int free, eden, survivor, starts_humongous, continues_humongous;
  } region{};

  struct {
    uint64_t alignment;
    Offset reference_size;
    Compression references;  // if reference_size is 4
    Offset class_word;       // of a narrow class: the 32 bits that hold it
    unsigned class_word_shift;
    std::optional<Compression> classes;
    Offset array_length;
  } object{};

  struct {
    Offset layout_helper, name, super, mirror, next, loader, vtable_words;
    // Of classes that are not arrays.
    Offset size, itable_words, oop_map_words, constants, methods;
    Address shared_start, shared_end;  // the class data sharing archive
  } klass{};

  struct {
    Offset table;
    std::optional<Offset> count;  // JDK 17 has rows of fixed width; later ones, a stream
    Offset bytes;                 // of an array in metaspace
  } fields{};

  struct {
    Offset size, cache, resolved_references;
  } constants{};

  struct {
    Offset length, text;
  } symbol{};

  struct {
    Offset klass, words, static_references;
  } mirror{};

  struct {
    Address first;
    Offset next, object, classes, is_for_hidden_class;
  } loader{};

  struct {
    Address list;
    Offset count, threads, object, stack_base, stack_size, buffer_top, buffer_end;
    uint64_t buffer_reserve;        // kept back beyond buffer_end
    std::optional<Offset> mounted;  // the virtual thread that it carries; JDK 17 has none
    Address non_daemons;            // where their number is kept
  } thread{};

  // For samples of time.
  struct {
    Offset os_thread, id;  // a JavaThread's OSThread, and the kernel's thread id in that
    Offset last_stack_pointer, last_program_counter, last_frame_pointer;  // where it left Java
    Offset state;
    int in_vm;                             // the value of `state` inside the VM
    Range code;                            // all that the JVM generates
    Address has_lines_between_safepoints;  // a flag, or 0
  } sampling{};

  // Empty where they were not found.
  Range card_table;
  std::vector<Range> mark_bitmaps;

  // The count of full collections; 0 if the JVM keeps no performance counters.
  Address full_collections = 0;
  bool exits_on_out_of_memory = false;  // -XX:+ExitOnOutOfMemoryError

  // Flags that advice may be about. Some can be changed while the JVM runs.
  struct Flag {
    const char* name;
    Address address;
    uint32_t usual;
    size_t size;
  };
  std::vector<Flag> flags;

 private:
  void read_heap(const VmStructs& structs);
  void read_regions(const VmStructs& structs, Address collected_heap);
  void read_spaces(const VmStructs& structs, Address collected_heap);
  void find_side_tables(const VmStructs& structs);
  void read_objects(const VmStructs& structs);
  void read_classes(const VmStructs& structs);
  void read_threads(const VmStructs& structs);
  void read_sampling(const VmStructs& structs);
};

}  // namespace pagescope::gc::hotspot
