# Arguments: SHAPE OBJECTS OUTPUT. An OUTPUT of *.pgs times PageScope, any other the built-in.
# dense: one type, all kept. mixed: three types at random. sparse: one object in 200 is kept.
const SHAPE, OBJECTS, OUTPUT = ARGS

mutable struct Red; fields::NTuple{3,Int}; end
mutable struct Green; fields::NTuple{3,Int}; end
mutable struct Blue; fields::NTuple{3,Int}; end

function object(i, colours)
    colour, fields = hash(i) % colours, (i, i, i)
    colour == 0 ? Red(fields) : colour == 1 ? Green(fields) : Blue(fields)
end

@noinline function heap()
    colours = SHAPE == "mixed" ? 3 : 1
    objects = Any[object(i, colours) for i in 1:parse(Int, OBJECTS)]
    SHAPE == "sparse" ? objects[begin:200:end] : objects
end

if endswith(OUTPUT, ".pgs")
    using PageScope
    profile() = PageScope.snapshot(OUTPUT; holders=false)
    const ROUNDS = 5
else
    using Profile
    profile() = Profile.take_page_profile(OUTPUT)
    const ROUNDS = 2
end

const KEPT = heap()
GC.gc()
GC.gc()
# In turns, so that a busy machine slows both alike. The best round leaves out compilation.
const SECONDS = [(@elapsed(GC.gc()), @elapsed(profile())) for _ in 1:ROUNDS]
println("gc_ms=", 1000minimum(first, SECONDS))
println("profile_ms=", 1000minimum(last, SECONDS))
println("red=", count(kept -> kept isa Red, KEPT))
