// The page map as one HTML file that needs nothing else.
#pragma once

#include <string>
#include <vector>

#include "capture/capture.h"

namespace pagescope {

struct MapSource {
  Capture capture;
  size_t snapshot;  // the one that the page opens on
};

// One capture, or two side by side. The result stays under 20 MiB.
std::string render_map_page(const std::vector<MapSource>& sources);

}  // namespace pagescope
