# What Julia's heuristics go by must not depend on snapshots that force no collection.
const KEPT = Vector{Float64}[]
GC.enable(false)
const before = Base.gc_num()
for _ in 1:12
    foreach(_ -> push!(KEPT, ones(2000)), 1:2000)
    GC.enable(true)
    GC.gc(false)
    GC.enable(false)
end
GC.enable(true)
const after = Base.gc_num()
println("collections: ", after.pause - before.pause)
