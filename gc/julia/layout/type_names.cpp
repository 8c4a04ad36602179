#include "julia/layout/type_names.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace pagescope::gc::julia {
namespace {

constexpr size_t kMaxLength = 16384;
constexpr int kMaxDepth = 32;

template <class Number, class... Base>
std::string digits(Number number, Base... base) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), number, base...).ptr};
}

// NOLINTBEGIN(misc-no-recursion): bounded by kMaxDepth
class Printer {
 public:
  Printer(const Runtime& julia, Spelling spelling)
      : julia_(julia), builtin_(julia.builtin), usual_(spelling == Spelling::usual) {}

  void value(Address object) {
    if (text.size() > kMaxLength || depth_ == kMaxDepth) {
      if (!shortened || text.size() <= kMaxLength) text += "…";
      shortened = true;
      return;
    }
    ++depth_;
    const Address type = julia_.type_of(object);
    if (type == builtin_.data_type)
      data_type(object);
    else if (type == builtin_.union_type)
      union_type(object);
    else if (type == builtin_.union_all)
      union_all(object);
    else if (type == builtin_.type_var)
      symbol(load(object));
    else if (type == builtin_.vararg)
      vararg(object);
    else if (type == builtin_.bottom_type)
      text += "Union{}";
    else if (type == builtin_.module)
      module(object);
    else if (type == builtin_.symbol)
      quoted_symbol(object);
    else
      plain_value(object, type);
    --depth_;
  }

  void module(Address object) {
    const Address parent = julia_.module.parent(object);
    const bool is_root = parent == object || object == builtin_.base || object == builtin_.core ||
                         (parent == builtin_.main && !usual_);
    if (!is_root) {
      value(parent);
      text += '.';
    }
    symbol(julia_.module.name(object));
  }

  std::string text;
  bool shortened = false;

 private:
  std::string_view text_of(Address name) const { return julia_.text_of(name); }

  bool is_plain(const char* name) const {
    // Asking about an operator starts Julia's parser, which must not run in a collection.
    const std::string_view view(name);
    return julia_.call.is_identifier(name) ||
           (!view.empty() && view.find_first_not_of("+-*/\\^%<>!&|~=") == std::string_view::npos);
  }

  void symbol(Address name) {
    const std::string_view view = text_of(name).substr(0, kMaxLength + 1);
    if (is_plain(julia_.text_of(name))) {
      text += view;
      return;
    }
    text += "var\"";
    for (const char letter : view) text.append(letter == '"', '\\') += letter;
    text += '"';
  }

  void quoted_symbol(Address name) {
    text += ':';
    symbol(name);
  }

  void list(Words items, size_t count) {
    for (size_t i = 0; i < count && text.size() <= kMaxLength; ++i) {
      if (i) text += ", ";
      value(items[i]);
    }
  }

  void braces(const char* name, Words items, size_t count) {
    text.append(name) += '{';
    list(items, count);
    text += '}';
  }

  void qualified(Address type_name, Address name) {
    const Address home = julia_.type_name.module(type_name);
    if (home != builtin_.core || !julia_.core_exports.count(name)) {
      value(home);
      text += '.';
    }
    symbol(name);
  }

  // A function f has the type named #f.
  Address function_name(Address type) const {
    const auto& fields = julia_.type_name;
    const Address type_name = julia_.type.name(type);
    const std::string_view own = text_of(fields.name(type_name));
    if (own.empty() || own[0] != '#' || own.find_first_of("#@", 1) != std::string_view::npos)
      return 0;
    const Address name = function_name_of(julia_, type_name);
    return name && text_of(name) == own.substr(1) ? name : 0;
  }

  void tuple_type(Words items) {
    size_t repeats = 0;
    while (repeats < items.count && items[items.count - 1 - repeats] == items[items.count - 1])
      ++repeats;
    if (repeats <= 3) return braces("Tuple", items, items.count);
    if (repeats == items.count) {
      text += "NTuple{" + digits(repeats) + ", ";
      value(items[0]);
    } else {
      text += "Tuple{";
      list(items, items.count - repeats);
      text += ", Vararg{";
      value(items[items.count - 1]);
      text += ", " + digits(repeats) + "}";
    }
    text += '}';
  }

  bool alias(Address name, Words items) {
    if (name == builtin_.tuple_name) {
      tuple_type(items);
      return true;
    }
    if (name == builtin_.memory_name && julia_.type_of(items[0]) == builtin_.symbol &&
        julia_.type_of(items[2]) != builtin_.type_var && load<uint8_t>(items[2]) == 0) {
      braces(text_of(items[0]) == "atomic" ? "AtomicMemory" : "Memory", {items.first + 1, 1}, 1);
      return true;
    }
    if (name != builtin_.array_name || !usual_ || julia_.type_of(items[1]) != builtin_.int64)
      return false;
    const auto dimensions = load<int64_t>(items[1]);
    if (dimensions != 1 && dimensions != 2) return false;
    braces(dimensions == 1 ? "Vector" : "Matrix", items, 1);
    return true;
  }

  void data_type(Address type) {
    const Address name = julia_.type.name(type);
    const Words items = julia_.parameters_of(type);
    if (alias(name, items)) return;
    if (const Address function = function_name(type)) {
      text += "typeof(";
      qualified(name, function);
      text += ')';
    } else {
      qualified(name, julia_.type_name.name(name));
    }
    if (items.count) braces("", items, items.count);
  }

  // Union, UnionAll, TypeVar and Vararg are each a few pointers, in the order that Core declares.
  void union_type(Address type) {
    text += "Union{";
    while (julia_.type_of(type) == builtin_.union_type && text.size() <= kMaxLength) {
      value(words_at(type, 2)[0]);
      text += ", ";
      type = words_at(type, 2)[1];
    }
    value(type);
    text += '}';
  }

  void union_all(Address type) {
    Address body = type;
    while (julia_.type_of(body) == builtin_.union_all) body = words_at(body, 2)[1];
    if (usual_ && julia_.type_of(body) == builtin_.data_type) {
      const Address name = julia_.type.name(body);
      if (julia_.type_name.wrapper(name) == type)
        return qualified(name, julia_.type_name.name(name));
    }
    value(words_at(type, 2)[1]);
    text += " where ";
    const Words variable = words_at(load(type), 3);  // name, lower bound, upper bound
    if (variable[1] != builtin_.bottom) {
      value(variable[1]);
      text += "<:";
    }
    symbol(variable[0]);
    if (variable[1] != builtin_.bottom || variable[2] != builtin_.any) {
      text += "<:";
      value(variable[2]);
    }
  }

  void vararg(Address type) {
    const Words items = words_at(type, 2);
    if (items[0])
      braces("Vararg", items, items[1] ? 2 : 1);
    else
      text += "Vararg";
  }

  // Any immutable value can be a parameter. `data` need not be an object of its own.
  void plain_value(Address data, Address type) {
    const Address name = julia_.type.name(type);
    const std::string_view simple =
        julia_.type_name.module(name) == builtin_.core ? text_of(julia_.type_name.name(name)) : "";
    const uint64_t size = julia_.type.size(julia_.type.layout(type));
    if (type == builtin_.int64) {
      text += digits(load<int64_t>(data));
    } else if (type == builtin_.boolean) {
      text += load<uint8_t>(data) & 1 ? "true" : "false";
    } else if (simple == "Nothing") {
      text += "nothing";
    } else if (simple == "Float64") {
      const std::string number = digits(load<double>(data));
      text += number + (number.find_first_of(".en") == std::string::npos ? ".0" : "");
    } else if (simple == "Char" && load<uint32_t>(data) << 8 == 0) {
      text += {'\'', load<char>(data + 3), '\''};
    } else if (name == builtin_.tuple_name && is_tuple_of_words(type)) {
      tuple_value(data, julia_.parameters_of(type));
    } else if (const Address function = function_name(type); function && size == 0) {
      qualified(name, function);
    } else {
      if (simple.substr(0, 4) == "UInt") return hexadecimal(data, size);
      value(type);
      text += '(';
      if (size && !julia_.type.pointer_count(julia_.type.layout(type))) hexadecimal(data, size);
      text += ')';
    }
  }

  bool is_tuple_of_words(Address type) const {
    const Words members = julia_.parameters_of(type);
    return std::all_of(members.begin(), members.end(), [&](Address member) {
      return member == builtin_.symbol || member == builtin_.int64;
    });
  }

  void tuple_value(Address data, Words members) {
    text += '(';
    for (size_t i = 0; i < members.count && text.size() <= kMaxLength; ++i) {
      if (i) text += ", ";
      const Address member = data + i * sizeof(Address);
      if (members[i] == builtin_.symbol)
        quoted_symbol(load(member));
      else
        text += digits(load<int64_t>(member));
    }
    text += members.count == 1 ? ",)" : ")";
  }

  void hexadecimal(Address data, uint64_t size) {
    text += "0x";
    for (size = std::min<uint64_t>(size, kMaxLength); size--;)
      text += digits(0x100 | load<uint8_t>(data + size), 16).substr(1);
  }

  const Runtime& julia_;
  const Builtins& builtin_;
  const bool usual_;
  int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string type_name(const Runtime& julia, Address tag, Spelling spelling) {
  if (tag == julia.builtin.buffer_tag) return "Buffer";
  Printer printer(julia, spelling);
  uint32_t hash = 0;
  // A dead object's type may have been swept before it.
  const bool readable = julia.survives([&] {
    const Address type = julia.type_for_tag(tag);
    if (!type || julia.type_of(type) != julia.builtin.data_type) return;
    if (type == julia.builtin.simple_vector && spelling == Spelling::built_in)
      printer.text = "SimpleVector";
    else
      printer.value(type);
    hash = julia.type.hash(type);
  });
  std::string& text = printer.text;
  if (!readable) return {};
  if (text.size() > kMaxLength) {
    size_t end = kMaxLength - 16;
    while (end && (text[end] & 0xc0) == 0x80) --end;  // not inside a character
    text.erase(end) += "…";
  } else if (!printer.shortened) {
    return text;
  }
  return text + '#' + digits(hash, 16);
}

Address function_name_of(const Runtime& julia, Address type_name) {
  const auto& fields = julia.type_name;
  if (fields.function_name) return fields.function_name(type_name);
  const Address table = fields.method_table(type_name);
  return table ? fields.method_table_name(table) : 0;
}

std::string module_name(const Runtime& julia, Address module) {
  Printer printer(julia, Spelling::usual);
  printer.module(module);
  return printer.text;
}

}  // namespace pagescope::gc::julia
