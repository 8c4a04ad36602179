# The small library that `pagescope snap --attach` makes a running process load.
all: $(LIB)/libpagescope-attach.so

$(LIB)/libpagescope-attach.so: $(call objects,gc/attach/*.c)
	$(call link,-shared -z nodelete -z now -ldl)

$(call objects,gc/attach/*.c): OWN_CPPFLAGS += -D_GNU_SOURCE
