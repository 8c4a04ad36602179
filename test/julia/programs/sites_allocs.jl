# Argument: RATE. Uses Profile.Allocs before, while and after PageScope samples allocations.
using PageScope, Profile

mutable struct Counted; id::Int; end
mutable struct Later; id::Int; end

const SLOTS = Vector{Any}(undef, 1000)

@noinline function allocate()
    for i in eachindex(SLOTS)
        SLOTS[i] = Counted(i)
    end
end

recorded() = length(Profile.Allocs.fetch().allocs)

function profiled()
    Profile.Allocs.clear()
    Profile.Allocs.@profile sample_rate=1 allocate()
    recorded()
end

@noinline later() = [Later(i) for i in 1:200_000]

allocate()
profiled()
println("before=", profiled())
PageScope.enable("heap.pgs"; at=:exit, sites=parse(Int, ARGS[1]))
GC.gc(false)  # from the first collection on, sampling counts down
println("during=", profiled())
Profile.Allocs.clear()
const KEPT = later()
println("unasked=", recorded())
PageScope.snapshot("heap.pgs")
PageScope.disable()
println("after=", profiled())
