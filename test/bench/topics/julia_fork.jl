# Compiles a little, then allocates small and large objects through several collections.
mutable struct Record; fields::NTuple{3,Int}; end

function work()
    kept = Any[]
    for i in 1:3_000_000
        push!(kept, i % 1000 == 0 ? zeros(1000) : Record((i, i, i)))
        length(kept) == 10_000 && empty!(kept)
    end
end

work()
GC.gc()
println("collections=", Base.gc_num().pause)
