.PHONY: run
run: all
	usr/bin/pagescope run --sites -o $(BUILD)/example.pgs -- usr/bin/julia doc/examples/sparse_survivors.jl
