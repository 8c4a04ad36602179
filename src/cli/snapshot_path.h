// `FILE@N` and `FILE@peak`: a capture and one of its snapshots in one argument.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/compare/footprint.h"
#include "cli/console.h"
#include "cli/snapshot_choice.h"
#include "query/reports.h"

namespace pagescope::cli {

struct SnapshotPath {
  std::string file;
  std::string choice;  // for choose_snapshot
};

// A file that has the whole text as its name wins.
inline SnapshotPath parse_snapshot_path(const std::string& text) {
  const auto exists = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
  };
  const size_t at = text.rfind('@');
  if (at == std::string::npos || exists(text)) return {text, ""};
  SnapshotPath split{text.substr(0, at), text.substr(at + 1)};
  const bool is_number =
      !split.choice.empty() && split.choice.find_first_not_of("0123456789") == std::string::npos;
  if (is_number || split.choice == "peak") return split;
  if (exists(split.file) && split.choice.find('/') == std::string::npos)
    throw Error("in '" + text + "', put a snapshot's number from 0 up, or `peak`, after the @");
  return {text, ""};
}

// Also tells the user the capture's warnings.
inline Footprint open_footprint(const std::string& text) {
  const SnapshotPath path = parse_snapshot_path(text);
  const Capture capture(path.file);
  Footprint footprint = footprint_of(capture, choose_snapshot(capture, path.choice));
  tell_each(footprint.warnings);
  return footprint;
}

}  // namespace pagescope::cli
