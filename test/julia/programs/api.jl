# Uses each function of the package, rightly and wrongly.
using PageScope

mutable struct Order; id::Int; end
const KEPT = [Order(i) for i in 1:500_000]
const NUMBERS = [[0.5i] for i in 1:1000]
const TABLE = Dict(:one => 1)

function refusal(action, key)
    try
        action()
        println(key, "=no error")
    catch error
        error isa PageScope.Error || rethrow()
        println(key, "=", sprint(showerror, error))
    end
end

refusal(() -> PageScope.snapshot("missing/heap.pgs"), "unwritable")
refusal(() -> PageScope.enable("missing/heap.pgs"), "unwritable enable")
refusal(() -> PageScope.take_page_profile("missing/heap.json"), "unwritable json")
refusal(() -> PageScope.snapshot("/dev/full"), "full")
refusal(() -> PageScope.take_page_profile("/dev/full"), "full json")

PageScope.snapshot("a heap.pgs")
println("returned=", PageScope.snapshot("a heap.pgs"; holders=false))
cp("a heap.pgs", "earlier.pgs")
GC.enable(false)
refusal(() -> PageScope.snapshot("earlier.pgs"), "disabled")
GC.enable(true)

println("before=", PageScope.isenabled())
PageScope.enable("enabled.pgs")
println("during=", PageScope.isenabled())
PageScope.snapshot("enabled.pgs")
PageScope.snapshot("enabled.pgs")
PageScope.disable()
println("after=", PageScope.isenabled())

PageScope.take_page_profile("heap.json")
write("holders.txt", repr(PageScope.report(by=:holder, top=2)))
write("report.txt", repr(MIME("text/plain"), PageScope.report()))
