# Arguments: BYTES CAPTURE. A heap of that size, of three types at random, one in ten of them dead.
using PageScope

mutable struct Red; fields::NTuple{7,Int}; end
mutable struct Green; fields::NTuple{7,Int}; end
mutable struct Blue; fields::NTuple{7,Int}; end

function heap(count)
    fields = ntuple(identity, 7)
    kept = sizehint!(Any[], count)
    for _ in 1:count
        colour = rand(1:3)
        push!(kept, colour == 1 ? Red(fields) : colour == 2 ? Green(fields) : Blue(fields))
    end
    kept[1:10:end] .= nothing
    return kept
end

GC.enable(false)
const KEPT = heap(parse(Int, ARGS[1]) ÷ 64)
GC.enable(true)
PageScope.snapshot(ARGS[2])
