// The counters and markers of a Firefox profile.
#pragma once

#include <string>

#include "analysis/verdict/timeline.h"
#include "export/firefox_table.h"
#include "format/time.h"

namespace pagescope::firefox {

// Each writes one member: of the profile, of its `meta` and of its thread.
void write_counters(Writer& json, const Timeline& timeline,
                    const std::vector<format::RssReading>& more_rss, const std::string& pid);
void write_marker_schema(Writer& json);
void write_markers(Writer& json, const Timeline& timeline, Strings& strings);

}  // namespace pagescope::firefox
