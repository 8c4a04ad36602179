#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "cli/verbs/verbs.h"

namespace pagescope::cli {
namespace {

CLI::Option* add_text(CLI::App& app, const char* names, const char* placeholder, std::string& value,
                      const std::string& help) {
  const auto not_empty = [](const std::string& text) -> std::string {
    return text.empty() ? "the value is empty" : "";
  };
  return app.add_option(names, value, help)->type_name(placeholder)->check(not_empty);
}

// CLI11 would show a flag that may take a value as --sites{1000}.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    std::string name = Formatter::make_option_name(option, is_positional);
    const size_t brace = name.find('{');
    if (brace == std::string::npos) return name;
    return name.substr(0, brace) + (std::isdigit(name[brace + 1]) ? "[=N]" : "[=MODE]");
  }
};

}  // namespace

Arguments::Arguments(const Verb& verb, std::vector<std::string> words)
    : app_(std::make_unique<CLI::App>(verb.summary, std::string("pagescope ") + verb.name)),
      words_(std::move(words)) {
  app_->formatter(std::make_shared<HelpFormatter>());
  app_->footer("Examples:\n" + examples_of(verb));
}

Arguments::~Arguments() = default;

void Arguments::required(const char* names, const char* placeholder, std::string& value,
                         const std::string& help) {
  add_text(*app_, names, placeholder, value, help)->required();
}

void Arguments::optional(const char* names, const char* placeholder, std::string& value,
                         const std::string& help) {
  add_text(*app_, names, placeholder, value, help);
}

// CLI11's own conversion would read 010 as octal and wrap -1 around.
void Arguments::number(const char* names, std::optional<size_t>& value, const std::string& help) {
  const auto store = [this, names, &value](const std::string& text) {
    const char* end = text.data() + text.size();
    const std::from_chars_result parsed = std::from_chars(text.data(), end, value.emplace());
    if (parsed.ec != std::errc() || parsed.ptr != end)
      fail(std::string(names) + " takes a whole number from 0 up, not '" + text + "'");
  };
  app_->add_option_function<std::string>(names, store, help)->type_name("N");
}

void Arguments::flag(const char* names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void Arguments::flag_with_value(const char* names, std::string& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void Arguments::repeatable(const char* names, const char* placeholder,
                           std::vector<std::string>& values, const std::string& help) {
  app_->add_option(names, values, help)->type_name(placeholder)->allow_extra_args(names[0] != '-');
}

void Arguments::parse() {
  try {
    app_->parse(std::vector<std::string>(words_.rbegin(), words_.rend()));
  } catch (const CLI::CallForHelp&) {
    throw HelpWanted{app_->help()};
  } catch (const CLI::ParseError& error) {
    fail(error.what());
  }
}

std::vector<std::string> Arguments::parse_up_to_command() {
  app_->prefix_command();
  app_->get_formatter()->label("OPTIONS", "OPTIONS] -- COMMAND [ARGUMENTS");
  parse();
  std::vector<std::string> command = app_->remaining();
  if (!command.empty() && command.front() == "--") {
    command.erase(command.begin());
  } else if (!command.empty() && command.front()[0] == '-') {
    fail("there is no option " + command.front());
  }
  if (command.empty()) fail("a command is required after --");
  return command;
}

void Arguments::fail(const std::string& cause) const {
  throw Error(cause + "; see `" + app_->get_name() + " --help`");
}

}  // namespace pagescope::cli
