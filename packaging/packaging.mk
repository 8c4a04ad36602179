# `make install`, `make uninstall` and `make dist`. None of them needs Julia or the fork.

# The two programs need only glibc, as the adapters do. The compiler ends -Bstatic after libstdc++.
PROGRAMS := $(USR)/bin/pagescope $(PROBE)
$(PROGRAMS): private OWN_LDFLAGS += -static-libstdc++ -static-libgcc -Wl,-Bstatic,--gc-sections
$(PROGRAMS): packaging/packaging.mk

FROM_HELP := $(addprefix $(BUILD)/help/,pagescope.man pagescope.bash pagescope.zsh)
all: $(FROM_HELP)
$(BUILD)/help/pagescope.%: packaging/help/%.awk packaging/help/pagescope.%.in \
  packaging/help/read_help.awk packaging/help/render usr/bin/pagescope
	@mkdir -p $(@D)
	@echo "  HELP $@"
	@packaging/help/render usr/bin/pagescope $(wordlist 1,2,$^) > $@

HOTSPOT_AGENT := $(LIB)/libpagescope-hotspot.so
INSTALLED := $(PROGRAMS) $(JULIA_ADAPTER) $(LIB)/ruby/pagescope/native.so $(RUBY_FILES) \
  $(LIB)/libpagescope-attach.so $(LIB)/libpagescope-native.so \
  $(LIB)/libpagescope.so $(LIB)/include/page_profiler.h \
  $(if $(JVMTI_FOLDER),$(HOTSPOT_AGENT)) $(FROM_HELP) $(JULIA_PACKAGE) \
  LICENSE README.md $(shell find doc -type f)

# Through the environment, so that the shell never reads a path as code.
.PHONY: install uninstall dist
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
install: $(INSTALLED) $(if $(JVMTI_FOLDER),,no-jdk)
	@packaging/install $(INSTALLED)
uninstall:
	@packaging/install --remove

DIST := $(BUILD)/dist
DIST_TREE := $(DIST)/pagescope-$(VERSION)
TARBALL := $(DIST)/pagescope-$(VERSION)-linux-x86_64.tar.gz
DEB := $(DIST)/pagescope_$(VERSION)_amd64.deb

# make runs any recipe line that names $(MAKE), even under -n. Going through SUBMAKE avoids that.
SUBMAKE = MAKEFLAGS= $(MAKE) BUILD=$(BUILD) INSTALL_PACKAGES=no

dist: $(TARBALL) $(DEB)
test test-all: dist

# The packages' programs are the same objects, linked against this glibc.
OLD_GLIBC := sysroot_linux-64-2.28
OLD_GLIBC_SHIM := $(call objects,packaging/old_glibc.c)
$(OLD_GLIBC_SHIM): OWN_CPPFLAGS += -D_GNU_SOURCE
BINARIES := $(PROGRAMS) $(filter %.so,$(INSTALLED))
PACKAGED := $(filter-out $(BINARIES),$(INSTALLED)) $(BINARIES:$(USR)/%=$(DIST)/usr/%)
ifdef SYSROOT
OWN_LDFLAGS += --sysroot='$(SYSROOT)' -B'$(SYSROOT)/usr/lib64' -L'$(SYSROOT)/usr/lib64' \
  -L'$(SYSROOT)/lib64' -L/usr/lib/x86_64-linux-gnu -Xlinker -rpath-link='$(SYSROOT)/lib64'
LAST_LIBS := $(OLD_GLIBC_SHIM) -Xlinker -Bdynamic -Xlinker --as-needed -ldl -lpthread -lrt -lutil
endif
.PHONY: binaries
binaries: $(BINARIES)

$(TARBALL): $(INSTALLED) $(OLD_GLIBC_SHIM) packaging/install packaging/make-tarball packaging/bundled.txt
	$(if $(JVMTI_FOLDER),,$(error the packages include Java support; install a JDK, or set JAVA_HOME))
	@echo "  TAR  $@"
	@rm -rf $(DIST_TREE) $(DIST)/usr
	@prefix=$$(scripts/runtime $(OLD_GLIBC)) && $(SUBMAKE) binaries USR=$(DIST)/usr \
	  SYSROOT="$$prefix/x86_64-conda-linux-gnu/sysroot"
	@DESTDIR= PREFIX=$(DIST_TREE) packaging/install $(PACKAGED) >/dev/null
	@packaging/make-tarball $(DIST_TREE) $@

$(DEB): export MAINTAINER := $(MAINTAINER)
$(DEB): $(TARBALL) packaging/make-deb $(wildcard packaging/debian/* Make.*) \
  $(if $(filter file,$(origin MAINTAINER)),,FORCE)
	@echo "  DEB  $@"
	@packaging/make-deb $(VERSION) $< $@
