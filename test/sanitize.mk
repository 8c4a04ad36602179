# `make test-sanitized` runs the recorder's own tests under ThreadSanitizer and AddressSanitizer.
RECORDER_TESTS := $(filter-out %/own_memory.cpp.o,$(RECORDER)) $(CORE) \
  $(call objects,test/recorder/*_test.cpp test/recorder/*_test.c)

$(BUILD)/recorder-tests: $(RECORDER_TESTS)
	$(call link,-lgmock_main -lgmock -lgtest -lrapidcheck $(CORE_LIBS))

.PHONY: test-sanitized
# MadeUpRuntime has a process of its own: what other tests leave in quarantine would be its verdict.
test-all: test-sanitized
test-sanitized:
	@for sanitizer in thread address,undefined; do \
	  flags="-fsanitize=$$sanitizer -fno-sanitize-recover=all"; folder=$(BUILD)/$${sanitizer%,*}; \
	  $(MAKE) $$folder/recorder-tests BUILD=$$folder OPTIMIZE="-O1 -g1" WARNINGS= WERROR= \
	    CXXFLAGS="$$flags" CFLAGS="$$flags" LDFLAGS="$$flags" && \
	  setarch -R $$folder/recorder-tests --gtest_brief=1 --gtest_filter='-MadeUpRuntime.*' && \
	  setarch -R $$folder/recorder-tests --gtest_brief=1 --gtest_filter='MadeUpRuntime.*' || exit; \
	done

# The adapters, for test/harm/test_sanitized.py to load into real runtimes. They use malloc there, so
# that AddressSanitizer sees their blocks. Julia opens libraries in a way that it forbids.
# $(call sanitized,SANITIZERS,LIBRARY)
sanitized = flags="-fsanitize=$(1) -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"; \
  folder=$(BUILD)/adapters-$(firstword $(subst $(COMMA), ,$(1))); \
  $(MAKE) $(BUILD)/sanitized/$(2) LIB=$(BUILD)/sanitized BUILD=$$folder OPTIMIZE="-O1 -g1" WARNINGS= WERROR= \
    RECORDER='$$(filter-out %/own_memory.cpp.o,$$(call objects_under,gc/recorder gc/malloc))' \
    CXXFLAGS="$$flags" LDFLAGS="$$flags"
COMMA := ,

.PHONY: sanitized-adapters
test-all: sanitized-adapters
sanitized-adapters:
	@+$(call sanitized,address$(COMMA)undefined,ruby/pagescope/native.so)
	@+$(call sanitized,address$(COMMA)undefined,libpagescope-hotspot.so)
	@+$(call sanitized,undefined,libpagescope-julia.so)
