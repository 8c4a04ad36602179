# `make bench` measures every topic in test/bench/topics; `make bench ONLY=julia_snapshot`, one.
.PHONY: bench
bench: node_modules/.package-lock.json all build/forks/julia-1.12/bin/julia
	@cd test && /usr/bin/python3 -m bench $(ONLY)
