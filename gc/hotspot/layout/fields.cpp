// JDK 17 keeps a class's fields in rows of fixed width, and later ones in a compressed stream. The
// self-test reads a String's fields, and would notice either format changing.
#include "hotspot/layout/fields.h"

#include <array>

namespace pagescope::gc::hotspot {
namespace {

constexpr uint32_t kStatic = 8;  // ACC_STATIC

struct RawField {
  uint32_t name_index, offset, access;
};

std::string_view symbol_text(const Layout& layout, const ReadableMemory& memory, Address symbol) {
  return memory.bytes(symbol + layout.symbol.text,
                      memory.read<uint16_t>(symbol + layout.symbol.length));
}

std::vector<RawField> read_rows(const ReadableMemory& memory, Address rows, uint16_t count) {
  struct Row {
    uint16_t access, name, signature, initial_value, low, high;
  };
  constexpr unsigned kTagBits = 2;
  std::vector<RawField> fields;
  for (uint16_t i = 0; i < count; ++i) {
    const auto row = memory.read<Row>(rows + i * sizeof(Row));
    fields.push_back({row.name, (uint32_t{row.high} << 16 | row.low) >> kTagBits, row.access});
  }
  return fields;
}

// UNSIGNED5: up to five digits of base 64, each stored one higher. A digit below 191 is the last.
uint32_t take_number(const ReadableMemory& memory, Address& next) {
  uint32_t number = 0;
  for (unsigned shift = 0; shift <= 24; shift += 6) {
    const uint32_t digit = memory.read<uint8_t>(next++) - 1U;
    number += digit << shift;
    if (digit < 191) break;
  }
  return number;
}

std::vector<RawField> read_stream(const ReadableMemory& memory, Address next) {
  // Each of these flags adds a number: initialized, generic and contended.
  constexpr std::array<uint32_t, 3> kOptionals{1, 4, 16};
  const auto take = [&] { return take_number(memory, next); };
  const uint32_t count = take();
  if (count > UINT16_MAX) refuse_layout("a class has too many fields");
  take();  // how many the JVM injected; they come last
  std::vector<RawField> fields(count);
  for (RawField& field : fields) {
    field.name_index = take();
    take();  // its signature
    field.offset = take();
    field.access = take();
    const uint32_t flags = take();
    for (const uint32_t optional : kOptionals)
      if (flags & optional) take();
  }
  return fields;
}

}  // namespace

std::string_view internal_name(const Layout& layout, const ReadableMemory& memory, Address klass) {
  return symbol_text(layout, memory, memory.read(klass + layout.klass.name));
}

std::vector<Field> declared_fields(const Layout& layout, const ReadableMemory& memory,
                                   Address klass) {
  const Address table = memory.read(klass + layout.fields.table);
  const Address pool = memory.read(klass + layout.klass.constants);
  if (!table || !pool) return {};  // it is still being loaded
  const Address start = table + layout.fields.bytes;
  const std::vector<RawField> rows =
      layout.fields.count
          ? read_rows(memory, start, memory.read<uint16_t>(klass + *layout.fields.count))
          : read_stream(memory, start);
  std::vector<Field> fields;
  fields.reserve(rows.size());
  for (const RawField& raw : rows) {
    const Address name =
        memory.read(pool + layout.constants.size + raw.name_index * sizeof(Address));
    fields.push_back({symbol_text(layout, memory, name), raw.offset, (raw.access & kStatic) != 0});
  }
  return fields;
}

}  // namespace pagescope::gc::hotspot
