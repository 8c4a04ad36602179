#include "hotspot/options.h"

#include <sstream>

#include "base/quantities.h"
#include "recorder/guard.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr std::string_view kSnapshot = "snapshot=";

size_t snapshot_position(std::string_view text) {
  return ("," + std::string(text)).find("," + std::string(kSnapshot));
}

}  // namespace

std::optional<std::string> snapshot_path(std::string_view text) {
  const size_t position = snapshot_position(text);
  if (position == std::string::npos) return std::nullopt;
  return std::string(text.substr(position + kSnapshot.size()));
}

Options parse_options(std::string_view text, std::optional<Settings> environment) {
  Options options;
  options.is_from_environment = environment.has_value();
  options.settings.out = "pagescope-%p.pgs";
  if (environment) options.settings = *std::move(environment);
  std::string triggers;
  std::istringstream words{std::string(text.substr(0, snapshot_position(text)))};
  for (std::string word; std::getline(words, word, ',');) {
    const size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    if (word == "stop")
      options.stop = true;
    else if (equals == std::string::npos)
      throw Error("the agent's option \"" + word + "\" has no value; write options as in " +
                  "out=heap.pgs,at=gc,at=exit, and through jcmd quote them twice");
    else if (name == "lifetime")
      options.lifetime = parse_duration(word.substr(equals + 1));
    else if (name == "at")
      triggers += word.substr(equals + 1) + ",";
    else
      options.settings.set(name, word.substr(equals + 1));
    if (name == "out") options.is_from_environment = false;
  }
  if (!triggers.empty()) options.settings.set("at", triggers);
  return options;
}

}  // namespace pagescope::gc::hotspot
