# The shim that `pagescope run` preloads.
all: $(LIB)/libpagescope-preload.so

$(LIB)/libpagescope-preload.so: $(call objects,gc/preload/*.c)
	$(call link,-shared -Xlinker --as-needed)

$(call objects,gc/preload/*.c): CPPFLAGS += -D_GNU_SOURCE
