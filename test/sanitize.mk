# `make test-sanitized` runs the recorder's own tests under ThreadSanitizer and AddressSanitizer.
RECORDER_TESTS := $(filter-out %/own_memory.cpp.o,$(RECORDER)) $(FORMAT) \
  $(call objects,src/capture/*.cpp test/recorder/*_test.cpp test/recorder/*_test.c)

$(BUILD)/recorder-tests: $(RECORDER_TESTS)
	$(call link,-lgmock_main -lgmock -lgtest -lrapidcheck -lzstd -lfmt)

.PHONY: test-sanitized
test-all: test-sanitized
test-sanitized:
	@for sanitizer in thread address,undefined; do \
	  flags="-fsanitize=$$sanitizer -fno-sanitize-recover=all"; folder=$(BUILD)/$${sanitizer%,*}; \
	  $(MAKE) $$folder/recorder-tests BUILD=$$folder OPTIMIZE="-O1 -g1" WARNINGS= \
	    CXXFLAGS="$$flags" CFLAGS="$$flags" LDFLAGS="$$flags" && \
	  setarch -R $$folder/recorder-tests --gtest_brief=1 || exit; \
	done
