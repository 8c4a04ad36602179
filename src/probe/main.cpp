// pagescope-probe LIBRARY symbol:NAME... struct:NAME... at:ADDRESS... lines:ADDRESS...
//
// Prints these lines, with decimal numbers, and leaves out what it does not find:
//   symbol NAME ADDRESS SIZE
//   struct NAME SIZE
//   field NAME.MEMBER BIT_OFFSET BIT_SIZE
//   at ADDRESS FUNCTION
//   line ADDRESS LINE FUNCTION<tab>FILE
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <cstdio>

#include "probe/cache.h"
#include "probe/library.h"
#include "probe/lines.h"
#include "probe/structs.h"
#include "probe/symbols.h"

namespace pagescope::probe {
namespace {

constexpr int kExitError = 2;
// Change it whenever the same query could get another answer, to retire cached ones.
constexpr llvm::StringLiteral kAnswerRevision = "2";

struct Query {
  std::vector<std::string> symbols;
  std::vector<std::string> structs;
  std::vector<uint64_t> addresses, line_addresses;
};

std::optional<Query> parse_query(llvm::ArrayRef<llvm::StringRef> words) {
  Query query;
  for (const llvm::StringRef word : words) {
    const auto [kind, name] = word.split(':');
    if (kind == "at" || kind == "lines") {
      auto& addresses = kind == "at" ? query.addresses : query.line_addresses;
      if (name.getAsInteger(10, addresses.emplace_back())) return {};
      continue;
    }
    if (name.empty() || (kind != "symbol" && kind != "struct")) return {};
    (kind == "symbol" ? query.symbols : query.structs).push_back(name.str());
  }
  return query;
}

std::string answer(const Library& library, const Query& query) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (!query.symbols.empty()) {
    for (const Symbol& symbol : find_symbols(*library.parse(), query.symbols)) {
      out << "symbol " << symbol.name << ' ' << symbol.address << ' ' << symbol.size << '\n';
    }
  }
  if (!query.addresses.empty()) {
    const auto names = functions_at(*library.parse(), query.addresses);
    for (size_t i = 0; i < names.size(); ++i)
      if (!names[i].empty()) out << "at " << query.addresses[i] << ' ' << names[i] << '\n';
  }
  if (!query.line_addresses.empty()) {
    for (const Line& line : lines_at(*library.parse_debug_file(), query.line_addresses))
      out << "line " << line.address << ' ' << line.number << ' ' << line.function << '\t'
          << line.file << '\n';
  }
  if (!query.structs.empty()) {
    for (const Struct& record : find_structs(*library.parse_debug_file(), query.structs)) {
      out << "struct " << record.name << ' ' << record.size << '\n';
      for (const Field& field : record.fields) {
        out << "field " << field.path << ' ' << field.bit_offset << ' ' << field.bit_size << '\n';
      }
    }
  }
  return text;
}

std::string cached_answer(const Library& library, const Query& query) {
  if (!query.addresses.empty() || !query.line_addresses.empty())
    return answer(library, query);  // no two runs ask the same
  const CacheEntry entry({kAnswerRevision, library.bytes(), library.separate_debug_bytes(),
                          llvm::join(query.symbols, "\n"), llvm::join(query.structs, "\n")});
  if (auto text = entry.load()) return std::move(*text);
  std::string text = answer(library, query);
  entry.store(text);
  return text;
}

int run(llvm::ArrayRef<llvm::StringRef> arguments) {
  const auto query = arguments.size() < 2 ? std::nullopt : parse_query(arguments.drop_front());
  if (!query) {
    std::fputs(
        "usage: pagescope-probe LIBRARY symbol:NAME... struct:NAME... at:ADDRESS... "
        "lines:ADDRESS...\n",
        stderr);
    return kExitError;
  }
  const std::string path = arguments.front().str();
  try {
    const std::string text = cached_answer(Library(path), *query);
    if (std::fputs(text.c_str(), stdout) != EOF && std::fflush(stdout) == 0) return 0;
    std::perror("pagescope-probe: cannot write the answer");
  } catch (const Unusable& error) {
    std::fprintf(stderr, "%s %s\n", path.c_str(), error.what());
  }
  return kExitError;
}

}  // namespace
}  // namespace pagescope::probe

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a cache that cannot be written is no reason to fail
  return pagescope::probe::run(std::vector<llvm::StringRef>(argv + 1, argv + argc));
}
