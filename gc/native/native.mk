# The adapter for a program that has no collector.
all: $(LIB)/libpagescope-native.so

$(LIB)/libpagescope-native.so: $(call objects_under,gc/native) $(RECORDER) $(COMMON) gc/adapter.map
	$(call link,$(ADAPTER_FLAGS) -Xlinker -soname=$(@F) -z defs -z now)
