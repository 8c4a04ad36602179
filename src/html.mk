# The viewer's sources are embedded by the assembler, which lists no dependencies.
CHART_JS ?= /usr/share/javascript/chart.js/chart.min.js

$(BUILD)/src/html/assets.cpp.o: OWN_CPPFLAGS += -DPAGESCOPE_CHART_JS='"$(CHART_JS)"'
$(BUILD)/src/html/assets.cpp.o: $(shell find src/html/viewer -type f)
CORE_LIBS += -lz -l:libb64.a
UNIT_TEST_LIBS += -l:libb64.a
