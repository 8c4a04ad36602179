#include "analysis/blame/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <set>
#include <string_view>

#include "analysis/holders/holder_tree.h"
#include "base/error.h"

namespace pagescope {
namespace {

using Names = std::set<std::string>;

constexpr size_t kMostSuggestions = 3;
constexpr size_t kMostAlternatives = 6;
constexpr size_t kComparedBytes = 200;

bool in_word(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) || code == '_' || code == '!' || code >= 0x80;
}

// Main.CACHE starts Main.CACHE.keys[], but not Main.CACHE2.
bool starts_path(std::string_view start, std::string_view path) {
  if (start.empty() || path.substr(0, start.size()) != start) return false;
  return path.size() == start.size() || !in_word(start.back()) || !in_word(path[start.size()]);
}

std::string without_spaces(std::string name) {
  name.erase(std::remove(name.begin(), name.end(), ' '), name.end());
  return name;
}

// Vector{Main.Shop.Order} becomes Vector{Order}.
std::string without_modules(const std::string& name) {
  std::string bare;
  for (const char byte : name) {
    if (byte != '.') bare += byte;
    while (byte == '.' && !bare.empty() && in_word(bare.back())) bare.pop_back();
  }
  return bare;
}

bool is_short_for(const std::string& wanted, const std::string& name) {
  if (wanted == name || wanted == without_modules(name)) return true;
  for (size_t dot = name.find('.'); dot < name.find('{'); dot = name.find('.', dot + 1))
    if (name.compare(dot + 1, std::string::npos, wanted) == 0) return true;
  return false;
}

// Ignores case.
size_t edit_distance(std::string_view a, std::string_view b) {
  a = a.substr(0, kComparedBytes);
  b = b.substr(0, kComparedBytes);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[i - 1]));
      const size_t replaced = diagonal + (same ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string quoted_list(const Names& names, size_t most) {
  std::string text;
  size_t listed = 0;
  for (const std::string& name : names) {
    if (listed == most) break;
    text += fmt::format("{}'{}'", listed++ ? " or " : "", name);
  }
  return text;
}

Names nearest_to(const std::string& wanted, const Names& known) {
  std::map<size_t, Names> by_distance;
  for (const std::string& name : known)
    by_distance[std::min(edit_distance(wanted, name), edit_distance(wanted, without_modules(name)))]
        .insert(name);
  return by_distance.empty() ? Names{} : by_distance.begin()->second;
}

std::string only_match(const char* noun, const std::string& wanted, const Names& matches,
                       const Names& known) {
  if (matches.size() == 1) return *matches.begin();
  if (matches.empty())
    throw NoSuchName(fmt::format("this snapshot has no {} '{}'; did you mean {}?", noun, wanted,
                                 quoted_list(nearest_to(wanted, known), kMostSuggestions)));
  throw Error(fmt::format("'{}' fits {} {}s; name one in full, such as {}", wanted, matches.size(),
                          noun, quoted_list(matches, kMostAlternatives)));
}

// The tree of holders shows like variables with stars, and has steps that a holder's path lacks.
bool starts_tree_path(const std::string& start, const Snapshot& snapshot, uint32_t branch) {
  const std::string path = path_of(snapshot, branch);
  return starts_path(start, path) || (start.find('*') != std::string::npos &&
                                      starts_path(start, format::without_numbers(path)));
}

}  // namespace

std::vector<bool> selected_branches(const Snapshot& snapshot, const Selection& selection) {
  std::vector<bool> selected(std::max<size_t>(1, snapshot.branches.size()), !selection.holder);
  for (size_t number = 1; number < snapshot.branches.size() && selection.holder; ++number) {
    const format::Holder& holder = snapshot.holders[index_of(snapshot.branches[number].holder)];
    selected[number] = holder.root == *selection.holder ||
                       starts_path(*selection.holder, holder.path) ||
                       starts_tree_path(*selection.holder, snapshot, number);
  }
  return selected;
}

std::vector<bool> selected_holders(const Snapshot& snapshot, const Selection& selection) {
  std::vector<bool> selected(std::max<size_t>(1, snapshot.holders.size()), !selection.holder);
  if (!selection.holder) return selected;
  for (size_t index = 0; index < snapshot.holders.size(); ++index)
    selected[index] = snapshot.holders[index].root == *selection.holder ||
                      starts_path(*selection.holder, snapshot.holders[index].path);
  const std::vector<bool> branches = selected_branches(snapshot, selection);
  for (size_t number = 1; number < branches.size(); ++number)
    if (const HolderId holder = snapshot.branches[number].holder;
        branches[number] && holder != HolderId::unnamed)
      selected[index_of(holder)] = true;
  return selected;
}

TypeId find_type(const Snapshot& snapshot, const std::string& name) {
  const std::vector<std::string>& names = snapshot.types.names();
  const std::string wanted = without_spaces(name);
  Names whole;
  Names but_for_parameters;
  for (const std::string& candidate : names) {
    const std::string tight = without_spaces(candidate);
    if (is_short_for(wanted, tight)) whole.insert(candidate);
    if (is_short_for(wanted, tight.substr(0, tight.find('{'))))
      but_for_parameters.insert(candidate);
  }
  if (whole.count(name)) whole = {name};
  const std::string found = only_match("type", name, whole.empty() ? but_for_parameters : whole,
                                       {names.begin(), names.end()});
  return static_cast<TypeId>(std::find(names.begin(), names.end(), found) - names.begin());
}

std::string find_holder(const Snapshot& snapshot, const std::string& path) {
  Names matches;
  Names known;
  for (size_t number = 1; number < snapshot.branches.size(); ++number)
    if (starts_tree_path(path, snapshot, number)) return path;
  for (const auto& [root, whole, branch] : snapshot.holders) {
    if (root == path || starts_path(path, whole)) return path;
    known.insert({root, whole});
    for (size_t dot = whole.find('.'); dot < root.size(); dot = whole.find('.', dot + 1))
      if (starts_path(path, std::string_view(whole).substr(dot + 1)))
        matches.insert(whole.substr(0, dot + 1) + path);
  }
  return only_match("holder", path, matches, known);
}

}  // namespace pagescope
