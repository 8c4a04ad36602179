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
      SCRIPT("core/text") SCRIPT("core/dom") SCRIPT("core/terms") SCRIPT("core/state")
      SCRIPT("core/heap") SCRIPT("core/selection") SCRIPT("core/table")
      SCRIPT("map/cells") SCRIPT("map/camera") SCRIPT("map/slots") SCRIPT("map/painter")
      SCRIPT("map/words") SCRIPT("map/steering") SCRIPT("map/page_map")
      SCRIPT("views/verdict") SCRIPT("views/ledger") SCRIPT("views/series") SCRIPT("views/timeline")
      SCRIPT("views/lists") SCRIPT("views/holder_tree") SCRIPT("views/regions")
      SCRIPT("views/flame_tree") SCRIPT("views/flame") SCRIPT("views/native")
      SCRIPT("views/differences") SCRIPT("views/header") SCRIPT("viewer"));
// clang-format on
