# The Julia adapter and the fork.

JULIA_PACKAGE := $(shell find gc/julia/PageScope -type f)
JULIA_ADAPTER := $(LIB)/libpagescope-julia.so $(LIB)/libpagescope-preload.so
FORK_SOURCES := scripts/make-fork gc/julia/launch/fork_main.c $(JULIA_PACKAGE)

# Only x86 is decoded. Left out, the tables of the other processors take no memory in the host.
OTHER_PROCESSORS := ARM AArch64 Mips PPC Sparc SystemZ XCore M68K TMS320C64x M680X EVM
CAPSTONE_LIBS := $(foreach name,$(OTHER_PROCESSORS),-Xlinker --defsym=$(name)_global_init=0 \
  -Xlinker --defsym=$(name)_option=0) -l:libcapstone.a

all: $(JULIA_ADAPTER) usr/bin/julia

# Julia would read all of its debug information, to print a stack that overflowed in a hook.
$(LIB)/libpagescope-julia.so: $(call objects_under,gc/julia) $(RECORDER) $(COMMON) gc/adapter.map
	$(call link,$(ADAPTER_FLAGS) -Xlinker -soname=$(@F) -z defs -Xlinker --strip-debug \
	  $(CAPSTONE_LIBS))

# Changes only when another Julia is asked for.
$(BUILD)/forked-julia: FORCE
	@mkdir -p $(@D)
	@JULIA='$(JULIA)' scripts/find-julia > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

usr/bin/julia: $(BUILD)/forked-julia $(FORK_SOURCES) | $(JULIA_ADAPTER)
	@echo "  FORK $@"
	@scripts/make-fork "$$(cat $<)" usr

$(BUILD)/forks/%/bin/julia: $(FORK_SOURCES) | $(JULIA_ADAPTER)
	@echo "  FORK $@"
	@scripts/make-fork "$$(scripts/runtime $*)/bin/julia" $(BUILD)/forks/$*

.PHONY: FORCE

# Only lint makes this object: scripts/make-fork compiles the file against each Julia that it forks.
$(call objects,gc/julia/launch/fork_main.c): OWN_CPPFLAGS += -std=gnu11 \
  -isystem "$$(scripts/runtime julia-1.12)/include/julia"
