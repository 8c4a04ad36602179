# Plants known numbers of live and dead objects on every thread, and snapshots them after no, a
# quick and a full collection. Each argument is WORDS:COUNT, a size and how many a batch has.
using PageScope

mutable struct Kept{Words}; data::NTuple{Words,UInt64}; end
mutable struct DiesOld{Words}; data::NTuple{Words,UInt64}; end
mutable struct DiesYoung{Words}; data::NTuple{Words,UInt64}; end

const PLAN = [parse.(Int, split(argument, ':')) for argument in ARGS]
const KEPT = [Any[] for _ in 1:Threads.nthreads()]
const DOOMED = [Any[] for _ in 1:Threads.nthreads()]

# Through the runtime, so that nothing is compiled for each of the types.
allocate(@nospecialize type) = ccall(:jl_new_struct_uninit, Any, (Any,), type)

# One batch of survivors and two of the doomed: one among the survivors, one on pages of its own.
@noinline function plant(@nospecialize doomed)
    Threads.@threads :static for thread in 1:Threads.nthreads()
        for (words, count) in PLAN
            lives, dies = Kept{words}, doomed{words}
            for _ in 1:count
                push!(KEPT[thread], allocate(lives))
                push!(DOOMED[thread], allocate(dies))
            end
            for _ in 1:count
                push!(DOOMED[thread], allocate(dies))
            end
        end
    end
end

@noinline drop(lists) = foreach(list -> fill!(list, nothing), lists)

function scenario(path, collections, full)
    plant(DiesOld)
    foreach(_ -> GC.gc(full), 1:collections)
    plant(DiesYoung)
    drop(DOOMED)
    PageScope.snapshot(path)
    drop(KEPT)
    GC.gc()
end

scenario("none.pgs", 0, false)
scenario("quick.pgs", 3, false)
scenario("full.pgs", 2, true)
