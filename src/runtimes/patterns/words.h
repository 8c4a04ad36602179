// What every pattern needs to write its sentences.
#pragma once

#include <string>
#include <string_view>

#include "analysis/verdict/pattern.h"
#include "text/units.h"

namespace pagescope {

using Node = HolderTree::Node;
using Says = Pattern::Says;

inline bool is_julia(const Clues& clues) { return clues.process.runtime == "julia"; }
inline bool is_ruby(const Clues& clues) { return clues.process.runtime == "ruby"; }
inline bool is_java(const Clues& clues) { return clues.process.runtime == "hotspot"; }

inline std::string in_its_language(const Clues& clues, const char* julia, const char* ruby,
                                   const char* java) {
  return is_julia(clues) ? julia : is_ruby(clues) ? ruby : java;
}

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Dict for Base.Dict{Int, Int}, and HashMap for java.util.HashMap.
inline std::string bare_name(std::string type) {
  type = type.substr(0, type.find('{'));
  return type.substr(type.rfind('.') + 1);
}

inline Bytes share_of(Bytes bytes, uint64_t part, uint64_t whole) {
  if (part >= whole) return bytes;
  return static_cast<Bytes>(static_cast<double>(bytes) * static_cast<double>(part) /
                            static_cast<double>(whole));
}

}  // namespace pagescope
