# The shim that `pagescope run` preloads.
all: $(LIB)/libpagescope-preload.so

$(LIB)/libpagescope-preload.so: $(call objects,gc/preload/*.c)
	$(call link,-shared -Xlinker --as-needed)

$(call objects,gc/preload/*.c): OWN_CPPFLAGS += -D_GNU_SOURCE

# java.c names the agent by its soname when the JVM would misread its path.
$(LIB)/libpagescope-hotspot.so: OWN_LDFLAGS += -Xlinker -soname=$(@F)
