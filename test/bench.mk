# `make bench` measures every topic in test/bench/topics; `make bench ONLY=julia_snapshot`, one.
PAGE_WALK := $(call objects,test/bench/topics/page_walk.cpp)
$(PAGE_WALK): OWN_CPPFLAGS += -Itest
$(BUILD)/page-walk: $(PAGE_WALK) $(call objects,gc/julia/heap/slot_reader.cpp) $(RECORDER) $(COMMON)
	$(call link,-lbenchmark -lzstd)

.PHONY: bench
bench: $(BUILD)/page-walk node_modules/.package-lock.json all build/forks/julia-1.12/bin/julia
	@cd test && /usr/bin/python3 -m bench $(ONLY)
