// The files in viewer/, and Chart.js, as they were when pagescope was built.
#pragma once

extern "C" {
extern const char pagescope_page_html[];  // NOLINT(modernize-avoid-c-arrays)
extern const char pagescope_style_css[];
extern const char pagescope_charts_js[];
extern const char pagescope_viewer_js[];
}
