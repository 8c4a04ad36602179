# Argument: RATE. Samples on every thread once the allocator counts down, then at a rate of 1.
using PageScope

mutable struct Sampled; id::Int; end
mutable struct Exact; id::Int; end

const ALLOCATOR = Base.Libc.Libdl.dlsym(Base.Libc.Libdl.dlopen("libjulia-internal"),
                                        VERSION < v"1.12" ? :ijl_gc_pool_alloc : :ijl_gc_small_alloc)

allocator_code() = copy(unsafe_wrap(Array, Ptr{UInt8}(ALLOCATOR), 256))

@noinline function fill_on_two_threads(make, slots)
    Threads.@threads :static for i in eachindex(slots)
        slots[i] = make(i)
    end
    return slots
end

const STOCK_CODE = allocator_code()
PageScope.enable("sampled.pgs"; at=:exit, sites=parse(Int, ARGS[1]))
GC.gc(false)
println("counts_down=", allocator_code() != STOCK_CODE)
const SAMPLED = fill_on_two_threads(Sampled, Vector{Any}(undef, 1_000_000))
PageScope.snapshot("sampled.pgs")
PageScope.disable()

PageScope.enable("exact.pgs"; at=:exit, sites=1)
const EXACT = fill_on_two_threads(Exact, Vector{Any}(undef, 1000))
