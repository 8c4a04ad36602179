# The HotSpot agent. Of a JDK it needs only jvmti.h, and any JDK's serves every version.
JAVA_HOME ?= $(patsubst %/bin/javac,%,$(realpath $(shell command -v javac)))
JVMTI_FOLDER := $(dir $(firstword $(wildcard $(JAVA_HOME)/include/jvmti.h /usr/lib/jvm/*/include/jvmti.h)))
HOTSPOT_OBJECTS := $(call objects_under,gc/hotspot)

$(HOTSPOT_OBJECTS): OWN_CPPFLAGS += -isystem $(JVMTI_FOLDER) -isystem $(JVMTI_FOLDER)linux
$(LIB)/libpagescope-hotspot.so: $(HOTSPOT_OBJECTS) $(RECORDER) $(COMMON) gc/adapter.map
	$(call link,$(ADAPTER_FLAGS) -z defs)

.PHONY: no-jdk
all: $(if $(JVMTI_FOLDER),$(LIB)/libpagescope-hotspot.so,no-jdk)
no-jdk:
	@echo "Java support is left out: there is no JDK. Install one, or set JAVA_HOME, and make again."
