# `make` builds usr/bin/pagescope and the fork, usr/bin/julia. Settings are in Make.inc.
include Make.inc

MAKEFLAGS += -j$(JOBS) --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# $(call found,OPTIONS PACKAGE...) asks pkg-config. It is quiet, as a package may not be there yet.
found = $(shell $(PKG_CONFIG) --silence-errors $(1))
LIBRARY_PACKAGES := libzstd libxxhash fmt zlib libuv RapidJSON CLI11 capstone

# CPPFLAGS, CXXFLAGS, CFLAGS and LDFLAGS are the packager's. Ours begin with OWN_.
OWN_CPPFLAGS := -Igc -Isrc -DPAGESCOPE_VERSION='"$(VERSION)"' \
  $(patsubst -I%,-isystem %,$(call found,--cflags-only-I $(LIBRARY_PACKAGES)))
OWN_LDFLAGS := $(call found,--libs-only-L $(LIBRARY_PACKAGES))
COMMON_FLAGS = $(OPTIMIZE) $(WARNINGS) $(WERROR) -fPIC -fvisibility=hidden -pthread
USR := usr
LIB := $(USR)/lib/pagescope

objects = $(patsubst %,$(BUILD)/%.o,$(wildcard $(1)))
objects_under = $(call objects,$(sort $(shell find $(1) -name '*.cpp')))
# What both sides use: the profiled process, and the command.
COMMON := $(call objects_under,src/base src/format)
RECORDER := $(call objects_under,gc/recorder gc/malloc)

$(BUILD)/%.cpp.o: %.cpp
	@mkdir -p $(@D)
	@echo "  CXX  $<"
	@$(CXX) -std=c++17 $(OWN_CPPFLAGS) $(CPPFLAGS) $(COMMON_FLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.c.o: %.c
	@mkdir -p $(@D)
	@echo "  CC   $<"
	@$(CC) -std=c11 $(OWN_CPPFLAGS) $(CPPFLAGS) $(COMMON_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# $(call link,LIBRARIES AND FLAGS)
define link
@mkdir -p $(@D)
@echo "  LINK $@"
@$(CXX) -pthread $(OWN_LDFLAGS) $(LDFLAGS) $(filter %.o,$^) $(1) $(LAST_LIBS) -o $@
endef

# Each part adds its products to `all`.
include $(wildcard src/*.mk src/probe/*.mk gc/*.mk gc/*/*.mk test/*.mk scripts/*.mk packaging/*.mk)

.PHONY: all clean
all:
clean:
	rm -rf $(BUILD) usr

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
