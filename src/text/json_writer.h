// Writing JSON. To make a struct writable, overload `write` for it in namespace pagescope (not in
// an unnamed one): `field` and `list` find the overload through their Writer.
#pragma once

#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <cstdint>
#include <string>

#include "text/escape.h"

namespace pagescope {

class Writer : public rapidjson::PrettyWriter<rapidjson::StringBuffer> {
 public:
  Writer() {
    Reset(buffer_);
    SetIndent(' ', 2);
    SetFormatOptions(rapidjson::kFormatDefault);  // this constructor leaves them unset
  }

  std::string text() const { return std::string(buffer_.GetString(), buffer_.GetSize()) + '\n'; }

 private:
  rapidjson::StringBuffer buffer_;
};

inline void write(Writer& json, uint64_t number) { json.Uint64(number); }
inline void write(Writer& json, bool flag) { json.Bool(flag); }
inline void write(Writer& json, const std::string& bytes) {
  const std::string text = valid_utf8(bytes);
  json.String(text.data(), text.size());
}
// Without this, a literal would convert to `true`.
inline void write(Writer& json, const char* bytes) { write(json, std::string(bytes)); }

template <class Value>
void field(Writer& json, const char* key, const Value& value) {
  json.Key(key);
  write(json, value);
}

template <class WriteMembers>
void object(Writer& json, WriteMembers write_members) {
  json.StartObject();
  write_members();
  json.EndObject();
}

template <class Values>
void list(Writer& json, const char* key, const Values& values) {
  json.Key(key);
  json.StartArray();
  for (const auto& value : values) write(json, value);
  json.EndArray();
}

}  // namespace pagescope
