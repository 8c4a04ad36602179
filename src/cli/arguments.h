// A verb's command line. Only arguments.cpp includes CLI11, which is slow to compile.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace pagescope::cli {

struct Verb;

// Thrown by Arguments::parse, with the text to print.
struct HelpWanted : Error {
  using Error::Error;
};

// A verb describes its options, then calls parse, which fills in the variables. `names` is as in
// "-o,--output", or a word without a dash for a positional argument.
class Arguments {
 public:
  Arguments(const Verb& verb, std::vector<std::string> words);
  ~Arguments();

  void required(const char* names, const char* placeholder, std::string& value,
                const std::string& help);
  void optional(const char* names, const char* placeholder, std::string& value,
                const std::string& help);
  void number(const char* names, std::optional<size_t>& value, const std::string& help);
  void flag(const char* names, bool& value, const std::string& help);
  // `names` is as in "--sites{1000}": the value that the bare flag stands for. Any other needs `=`.
  void flag_with_value(const char* names, std::string& value, const std::string& help);
  void repeatable(const char* names, const char* placeholder, std::vector<std::string>& values,
                  const std::string& help);

  // Both throw Error on bad usage.
  void parse();
  // For a verb whose options are followed by a command. Returns it untouched.
  std::vector<std::string> parse_up_to_command();

 private:
  [[noreturn]] void fail(const std::string& cause) const;

  std::unique_ptr<CLI::App> app_;
  std::vector<std::string> words_;
};

}  // namespace pagescope::cli
