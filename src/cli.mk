# usr/bin/pagescope. The probe is a program of its own, so that only it needs LLVM.
CORE := $(call objects_under,$(filter-out src/cli/ src/probe/,$(wildcard src/*/)) $(wildcard gc/*/shared))
CORE_LIBS := -lzstd -lfmt -lz

# src/cli/fmt_library.cpp stands in for libfmt.
all: $(USR)/bin/pagescope
$(USR)/bin/pagescope: $(call objects_under,src/cli) $(CORE)
	$(call link,$(filter-out -lfmt,$(CORE_LIBS)) -luv_a)

# CLI11 runs once, and optimising it would double the slowest step of the build.
$(BUILD)/src/cli/arguments.cpp.o: OPTIMIZE := -O0
