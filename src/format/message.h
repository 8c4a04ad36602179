// Protobuf for any struct that lists its fields once, in a static `fields(self, visit)`.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "format/chunk.h"

namespace pagescope::format {

// Throws Malformed.
template <class Message>
Message decode(std::string_view bytes);

namespace detail {

constexpr size_t kMaxRepeats = 1U << 22;

template <class T, template <class...> class Template>
constexpr bool kIs = false;
template <class... Parameters, template <class...> class Template>
inline constexpr bool kIs<Template<Parameters...>, Template> = true;

template <class Message>
void write_message(std::string& bytes, const Message& message);

// `inner` is a buffer for nested messages, so that a long list does not allocate one per element.
template <class T>
void write_field(protozero::pbf_writer& writer, uint32_t tag, const T& value, std::string& inner) {
  if constexpr (kIs<T, std::optional>) {
    if (value) write_field(writer, tag, *value, inner);
  } else if constexpr (kIs<T, std::vector>) {
    for (const auto& element : value) write_field(writer, tag, element, inner);
  } else if constexpr (std::is_same_v<T, std::string>) {
    writer.add_bytes(tag, value);
  } else if constexpr (std::is_same_v<T, double>) {
    writer.add_double(tag, value);
  } else if constexpr (std::is_unsigned_v<T>) {
    writer.add_uint64(tag, value);
  } else {
    inner.clear();
    write_message(inner, value);
    writer.add_message(tag, inner);
  }
}

template <class Message>
void write_message(std::string& bytes, const Message& message) {
  protozero::pbf_writer writer(bytes);
  std::string inner;
  Message::fields(message,
                  [&](uint32_t tag, const auto& value) { write_field(writer, tag, value, inner); });
}

inline void expect(const protozero::pbf_reader& reader, protozero::pbf_wire_type type) {
  if (reader.wire_type() != type) throw Malformed("a field has the wrong wire type");
}

template <class T>
void read_field(protozero::pbf_reader& reader, T& value) {
  if constexpr (kIs<T, std::optional>) {
    read_field(reader, value.emplace(typename T::value_type{}));
  } else if constexpr (kIs<T, std::vector>) {
    if (value.size() == kMaxRepeats) throw Malformed("a list is over the limit of 4,194,304");
    read_field(reader, value.emplace_back());
  } else if constexpr (std::is_same_v<T, double>) {
    expect(reader, protozero::pbf_wire_type::fixed64);
    value = reader.get_double();
  } else if constexpr (std::is_unsigned_v<T>) {
    expect(reader, protozero::pbf_wire_type::varint);
    const uint64_t number = reader.get_uint64();
    if (number > uint64_t{std::numeric_limits<T>::max()}) throw Malformed("a number is too large");
    value = static_cast<T>(number);
  } else {
    expect(reader, protozero::pbf_wire_type::length_delimited);
    const protozero::data_view bytes = reader.get_view();
    if constexpr (std::is_same_v<T, std::string>) {
      if (bytes.size() > kMaxNameBytes) throw Malformed("a name is over the limit of 64 KiB");
      value.assign(bytes.data(), bytes.size());
    } else {
      value = decode<T>({bytes.data(), bytes.size()});
    }
  }
}

}  // namespace detail

template <class Message>
std::string encode(const Message& message) {
  std::string bytes;
  detail::write_message(bytes, message);
  return bytes;
}

template <class Message, class Field>
uint32_t field_number(Field Message::*field) {
  const Message message{};
  uint32_t number = 0;
  Message::fields(message, [&](uint32_t tag, const auto& value) {
    if (static_cast<const void*>(&value) == &(message.*field)) number = tag;
  });
  return number;
}

template <class Message>
Message decode(std::string_view bytes) try {
  Message message;
  protozero::pbf_reader reader(bytes.data(), bytes.size());
  while (reader.next()) {
    bool known = false;
    Message::fields(message, [&](uint32_t tag, auto& value) {
      if (known || tag != reader.tag()) return;
      known = true;
      detail::read_field(reader, value);
    });
    if (!known) reader.skip();
  }
  return message;
} catch (const protozero::exception&) {
  throw Malformed("a record is not valid protobuf");
}

}  // namespace pagescope::format
