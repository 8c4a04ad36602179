// The parts of the text report. Each returns whole lines, or nothing if it has nothing to say.
#pragma once

#include <string>

#include "report/model/report.h"
#include "report/text/style.h"

namespace pagescope {

std::string heading_section(const Report& report, const TextStyle& style);
std::string death_section(const Report& report, const TextStyle& style);
std::string verdict_section(const Report& report, const TextStyle& style);
std::string peak_section(const Report& report, const TextStyle& style);
std::string compaction_section(const Report& report, const TextStyle& style);
std::string processes_section(const Report& report, const TextStyle& style);
std::string ledger_section(const Report& report, const TextStyle& style);
std::string late_ledger_section(const Report& report, const TextStyle& style);
std::string timeline_section(const Report& report, const TextStyle& style);
std::string samples_section(const Report& report, const TextStyle& style);
std::string time_view(const Report& report, const TextStyle& style);
std::string footer_section(const Report& report, const TextStyle& style);
std::string heaps_section(const Report& report, const TextStyle& style);
std::string regions_section(const Report& report, const TextStyle& style);
std::string humongous_section(const Report& report, const TextStyle& style);
std::string totals_section(const Report& report, const TextStyle& style);
std::string occupancy_section(const Report& report, const TextStyle& style);
std::string owners_section(const Report& report, const TextStyle& style);
std::string native_view(const Report& report, const TextStyle& style);
std::string mappings_view(const Report& report, const TextStyle& style);
std::string retained_view(const Report& report, const TextStyle& style);
std::string types_section(const Report& report, const TextStyle& style);

}  // namespace pagescope
