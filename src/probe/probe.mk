# The probe is a program of its own, so that our LLVM never meets the one inside a runtime.
PROBE := $(LIB)/pagescope-probe
PROBE_OBJECTS := $(call objects,src/probe/*.cpp)
LLVM_CPPFLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)
LLVM_LIBS = $(shell $(LLVM_CONFIG) --link-static --ldflags --libs object debuginfodwarf) -lzstd -lz -ltinfo

$(PROBE_OBJECTS): OWN_CPPFLAGS += $(LLVM_CPPFLAGS)
$(PROBE): $(PROBE_OBJECTS)
	$(call link,-Xlinker --gc-sections $(LLVM_LIBS))

all: $(PROBE)
