# The hooks as a library, for a collector that has no adapter here.
all: $(LIB)/libpagescope.so $(LIB)/include/page_profiler.h

$(LIB)/libpagescope.so: $(RECORDER) $(COMMON) gc/hooks.map
	$(call link,$(subst gc/adapter.map,gc/hooks.map,$(ADAPTER_FLAGS)) -Xlinker -soname=$(@F) -z defs)

$(LIB)/include/page_profiler.h: gc/page_profiler.h
	@install -D -m 644 $< $@
