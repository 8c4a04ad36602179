# Keeps defining types that soon die. Arguments: FOLDER SNAPSHOTS.
using PageScope

const FOLDER, SNAPSHOTS = ARGS[1], parse(Int, ARGS[2])
const INSTANCES = Any[]

# Made as `struct` makes them, but bound to no name: a binding or a method would keep them alive.
function instance_of_new_type(name)
    type = Core._structtype(Main, name, Core.svec(), Core.svec(), Core.svec(), true, 0)
    Core._setsuper!(type, Any)
    VERSION < v"1.12" ? Core._typebody!(type, Core.svec()) : Core._typebody!(false, type, Core.svec())
    push!(INSTANCES, type)  # an instance does not keep its type alive
    return ccall(:jl_new_struct_uninit, Any, (Any,), type)
end

function record(capture, snapshots)
    for _ in 1:snapshots
        empty!(INSTANCES)
        for _ in 1:20
            push!(INSTANCES, instance_of_new_type(gensym("Passing"^30)))
        end
        GC.gc()
    end
    PageScope.snapshot(capture; holders=false)
end

const CAPTURE = PageScope.enable(joinpath(FOLDER, "heap.pgs"); at=:gc, budget="100%",
                                 max_size="16MiB")
record(CAPTURE, SNAPSHOTS ÷ 10)
cp(CAPTURE, joinpath(FOLDER, "early.pgs"))
record(CAPTURE, SNAPSHOTS - SNAPSHOTS ÷ 10)
PageScope.disable()
