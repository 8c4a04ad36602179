# Arguments: SHAPE OBJECTS OUTPUT. An OUTPUT of *.pgs times PageScope, any other the built-in.
# dense: one type, all kept. mixed: three types at random. sparse: one object in 200 is kept.
using Random

const SHAPE, OBJECTS, OUTPUT = ARGS

mutable struct Red; fields::NTuple{3,Int}; end
mutable struct Green; fields::NTuple{3,Int}; end
mutable struct Blue; fields::NTuple{3,Int}; end

function object(i, colour)
    fields = (i, i, i)
    colour == 1 ? Red(fields) : colour == 2 ? Green(fields) : Blue(fields)
end

@noinline function heap()
    colours, random = SHAPE == "mixed" ? 3 : 1, Xoshiro(1)
    objects = Any[object(i, rand(random, 1:colours)) for i in 1:parse(Int, OBJECTS)]
    SHAPE == "sparse" ? objects[begin:200:end] : objects
end

if endswith(OUTPUT, ".pgs")
    using PageScope
    profile() = PageScope.snapshot(OUTPUT; holders=false)
    const ROUNDS = parse(Int, OBJECTS) > 20_000_000 ? 3 : 9
else
    using Profile
    profile() = Profile.take_page_profile(OUTPUT)
    const ROUNDS = 2
end

function peak_rss(work)
    write("/proc/self/clear_refs", "5")
    work()
    1024parse(Int, match(r"VmHWM:\s*(\d+)", read("/proc/self/status", String))[1])
end

const KEPT = heap()
GC.gc()
GC.gc()
# The first snapshot of the process, with all that it loads.
const WITHOUT = minimum(peak_rss(GC.gc) for _ in 1:2)
println("own_bytes=", peak_rss(profile) - WITHOUT)
# In turns, so that a busy machine slows both alike.
const SECONDS = [(@elapsed(GC.gc()), @elapsed(profile())) for _ in 1:ROUNDS]
println("gc_ms=", 1000minimum(first, SECONDS))
println("profile_ms=", 1000minimum(last, SECONDS))
println("red=", count(kept -> kept isa Red, KEPT))
