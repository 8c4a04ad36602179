# Arguments: SHAPE OBJECTS OUTPUT. An OUTPUT of *.pgs measures PageScope, any other the built-in.
# ordered: a vector of objects as they were made. shuffled: the same in random order.
include("julia_support.jl")
using Random

const SHAPE, OBJECTS, OUTPUT = ARGS

mutable struct Record; fields::NTuple{3,Int}; end

if endswith(OUTPUT, ".pgs")
    using PageScope
    profile() = PageScope.snapshot(OUTPUT; holders=true)
else
    using Profile
    # Streaming leaves out the assembly of the JSON, so this is the built-in at its quickest.
    profile() = Profile.take_heap_snapshot(OUTPUT; streaming=true)
end

const KEPT = [Record((i, i, i)) for i in 1:parse(Int, OBJECTS)]
SHAPE == "shuffled" && shuffle!(Xoshiro(1), KEPT)
GC.gc()
GC.gc()
println("heap_bytes=", Base.gc_live_bytes())
# The first call, as a user would make it: memory is not yet warm, and set-up counts.
println("extra_bytes=", peak_growth(() -> println("seconds=", processor_seconds(profile))))
println("gc_seconds=", processor_seconds(GC.gc))
