// Loads the snapshots that the page map shows, one at a time.
#pragma once

#include "capture/capture.h"
#include "html/map_page.h"

namespace pagescope {

// `captures` is how many share the page. Each gets a part, so that the page stays under 20 MiB.
MapSource load_for_map(const Capture& capture, size_t chosen, size_t captures = 1);

}  // namespace pagescope
