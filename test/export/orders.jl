# Two snapshots of sparse survivors, some garbage, and types with hostile names.
using PageScope

mutable struct Order
    id::Int
    lines::NTuple{30,Int}
end
mutable struct Scrap; id::Int; end

const SHOP = (orders=Order[], oddities=Any[])
const SINK = Ref{Any}()

@noinline function take_orders(count)
    for id in 1:10count
        SINK[] = order = Order(id, ntuple(_ -> id, Val(30)))
        id % 10 == 0 && push!(SHOP.orders, order)
    end
    SINK[] = nothing
end

@noinline litter() = foreach(id -> SINK[] = Scrap(id), 1:5000)

function keep_five(parent, name)
    type = Core.eval(parent, :(mutable struct $(Symbol(name)); x::Int; end; $(Symbol(name))))
    append!(SHOP.oddities, [ccall(:jl_new_struct_uninit, Any, (Any,), type) for _ in 1:5])
end

for name in ["</script><b>", "\"quoted\", 'too'", "a;b", "\e[2J\e]0;title\a", "line\r\nbreak",
             "変数 🎉", "\xff\xfe"]
    keep_five(Main, "hostile " * name)
end
keep_five(Core.eval(Base.__toplevel__, :(module $(Symbol("==")) end)), "hostile")

PageScope.enable("heap.pgs"; at=:exit, sites=100)
take_orders(10_000)
PageScope.snapshot("heap.pgs")
take_orders(20_000)
litter()
@noinline function snapshot_holding(box)
    GC.@preserve box PageScope.snapshot("heap.pgs")
end
snapshot_holding(Ref(Scrap(0)))
PageScope.disable()
