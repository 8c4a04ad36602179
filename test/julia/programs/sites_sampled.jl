# Ten allocations repeat in a fixed order, so sampling at a fixed stride would see only one of them.
mutable struct Small; id::Int; end
mutable struct Wide; words::NTuple{15,Int}; end

const KEPT = sizehint!(Any[], 600_000)
const LATEST = Ref{Any}()

@noinline replace_latest(object) = (LATEST[] = object; nothing)

@noinline function plant()
    words = ntuple(identity, Val(15))
    for round in 1:100_000
        round == 30_000 && GC.gc(false)  # from the first collection on, sampling counts down
        for _ in 1:4
            push!(KEPT, Small(1))
        end
        for _ in 1:5
            replace_latest(Small(2))
        end
        push!(KEPT, LATEST[])
        push!(KEPT, Wide(words))
    end
end

plant()
