# A varied heap, with Julia's own figures for it. An argument names a heap snapshot to write.
using PageScope, Profile

mutable struct Tree; left::Union{Tree,Nothing}; right::Union{Tree,Nothing}; end
mutable struct Account; name::String; history::Vector{Int}; end
mutable struct Wide; data::NTuple{400,Int}; Wide() = new(); end
struct Boxed; value::Int; end
struct Sample; value::Float64; end

grow(depth) = depth == 0 ? nothing : Tree(grow(depth - 1), rand() < 0.8 ? grow(depth - 1) : nothing)

@noinline function build()
    accounts = Dict(i => Account("account $i", collect(1:i % 50)) for i in 1:40_000)
    filter!(entry -> hash(entry.first) % 3 == 0, accounts)
    boxes = Any[Boxed(i) for i in 1:rand(5_000:9_000)]
    samples = [fill(Sample(i), 1 << 17) for i in 1:40]
    Any[grow(16), accounts, boxes, samples, [Wide() for _ in 1:rand(500:900)]]
end

const KEPT = build()

function main()
    PageScope.snapshot("warm.pgs")
    PageScope.snapshot("heap.pgs")
    live_bytes = Base.gc_live_bytes()
    println("live_bytes=", live_bytes)
    foreach(Profile.take_heap_snapshot, ARGS)
end

main()
