#include "html/assets.h"

#define INCLUDE(path) ".incbin \"" path "\"\n"
#define SCRIPT(name) INCLUDE("src/html/viewer/" name ".js")
#define EMBED(symbol, contents)                                                                 \
  asm(".pushsection .rodata\n.global " #symbol "\n.hidden " #symbol "\n" #symbol ":\n" contents \
      ".byte 0\n.popsection")

EMBED(pagescope_page_html, INCLUDE("src/html/viewer/page.html"));
EMBED(pagescope_style_css, INCLUDE("src/html/viewer/style.css"));
EMBED(pagescope_charts_js, INCLUDE(PAGESCOPE_CHART_JS));
// They share one scope, and the last one starts the viewer.
// clang-format off
EMBED(pagescope_viewer_js,
      ".ascii \"'use strict';\"\n"
      SCRIPT("text") SCRIPT("choices") SCRIPT("heap") SCRIPT("cells") SCRIPT("slots") SCRIPT("regions")
      SCRIPT("page_map") SCRIPT("steering") SCRIPT("summary") SCRIPT("tables") SCRIPT("flame")
      SCRIPT("native") SCRIPT("time") SCRIPT("timeline") SCRIPT("viewer"));
// clang-format on
