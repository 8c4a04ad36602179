# `make fuzz` runs each libFuzzer target for FUZZ_SECONDS, with ASan and UBSan; `make fuzz-capture`
# runs one. New inputs and findings stay in build/fuzz. `make fuzz-replay` only runs the corpus.
FUZZ_SECONDS ?= 600
FUZZ_CXX ?= clang++-14
FUZZ_TARGETS := settings page_profile capture
FUZZ_SANITIZERS := address,undefined,float-cast-overflow
FUZZ_MAKE = $(MAKE) BUILD=$(BUILD)/fuzz CXX="$(FUZZ_CXX)" OPTIMIZE="-O1 -gline-tables-only" WARNINGS= WERROR= \
  CXXFLAGS="-fsanitize=fuzzer-no-link,$(FUZZ_SANITIZERS) -fno-sanitize-recover=all \
  -fsanitize-ignorelist=test/fuzz/ignored.txt -D_GLIBCXX_ASSERTIONS"

$(call objects,test/fuzz/*.cpp): OWN_CPPFLAGS += -Itest
$(BUILD)/settings-fuzzer: $(call objects,test/fuzz/settings.cpp gc/hotspot/options.cpp) $(COMMON)
# clang and g++ spell one of libfmt's symbols differently, so these take the command's own copy.
$(BUILD)/page_profile-fuzzer: $(call objects,test/fuzz/page_profile.cpp src/cli/fmt_library.cpp) $(CORE)
$(BUILD)/capture-fuzzer: $(call objects,test/fuzz/capture.cpp src/cli/fmt_library.cpp) $(CORE)
$(FUZZ_TARGETS:%=$(BUILD)/%-fuzzer): $(BUILD)/%-fuzzer:
	$(call link,-fsanitize=fuzzer -fsanitize=$(FUZZ_SANITIZERS) $(CORE_LIBS) \
	  -Xlinker --defsym=LLVMFuzzerTestOneInput=fuzz_$*)

.PHONY: fuzz fuzz-replay $(FUZZ_TARGETS:%=fuzz-%)
fuzz:
	@for target in $(FUZZ_TARGETS); do $(MAKE) fuzz-$$target || exit; done
# setarch, because these sanitizers fail under the address randomization of newer kernels.
$(FUZZ_TARGETS:%=fuzz-%): fuzz-%:
	@+$(FUZZ_MAKE) $(BUILD)/fuzz/$*-fuzzer
	@mkdir -p $(BUILD)/fuzz/corpus/$*
	@setarch -R $(BUILD)/fuzz/$*-fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=8192 \
	  -artifact_prefix=$(BUILD)/fuzz/$*- $(BUILD)/fuzz/corpus/$* test/fuzz/corpus/$*

test-all: fuzz-replay
fuzz-replay:
	@+$(FUZZ_MAKE) $(FUZZ_TARGETS:%=$(BUILD)/fuzz/%-fuzzer)
	@for target in $(FUZZ_TARGETS); do \
	  setarch -R $(BUILD)/fuzz/$$target-fuzzer -runs=0 -verbosity=0 test/fuzz/corpus/$$target || exit; \
	done
