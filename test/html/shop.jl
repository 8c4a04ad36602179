# Two snapshots with sites, before and after a fix, among types with hostile names.
using PageScope

mutable struct Order; id::Int; price::Float64; quantity::Int; account::Int; flags::Int; end

const KEPT = Order[]
const NAMES = ["</script><script>window.hacked=1</script>", "<img src=x onerror=window.hacked=1>",
               "\"'; =cmd \e[31m\r\n🎉 \xff"]
const HOSTILE = [Core.eval(Main, :(mutable struct $name; id::Int; end; $name(1)))
                 for name in Symbol.("hostile " .* NAMES)]

@noinline function load()
    orders = [Order(i, 0.5i, i % 7, i % 100, 0) for i in 1:3_000_000]
    append!(KEPT, orders[1:200:end])
    nothing
end

PageScope.enable("heap.pgs"; at=:gc, sites=100)
load()
GC.gc()
PageScope.snapshot("heap.pgs")
cp("heap.pgs", "before.pgs")
map!(o -> Order(o.id, o.price, o.quantity, o.account, o.flags), KEPT, KEPT)
GC.gc()
PageScope.snapshot("heap.pgs")
PageScope.disable()
write("notebook.html", repr("text/html", PageScope.report()))
