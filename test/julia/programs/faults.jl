# One scene for each fault of the built-in profiler. Each writes NAME.json and NAME.pgs.
using PageScope, Profile

const take_page_profile =
    VERSION >= v"1.12" ? Profile.take_page_profile : PageScope.take_page_profile
const KEPT = Any[]
const DOOMED = Any[]

allocate(@nospecialize type) = ccall(:jl_new_struct_uninit, Any, (Any,), type)

# Defines a type of this name, with 48-byte slots, and allocates some.
@noinline function plant(name, count, list=KEPT)
    type = Core.eval(Main, :(mutable struct $(Symbol(name)); data::NTuple{5,Int}; end;
                             $(Symbol(name))))
    foreach(_ -> push!(list, allocate(type)), 1:count)
end

function scene(prepare, name)
    prepare()
    take_page_profile("$name.json")
    prepare()
    PageScope.snapshot("$name.pgs")
end

function outcome(action, key)
    text = try
        action()
        "ok"
    catch error
        "$(nameof(typeof(error))): $(sprint(showerror, error))"
    end
    println(key, "=", text)
end

# Names, and objects that are not in the pools.
mutable struct NeverMade; x::Int; end
mutable struct Huge; data::NTuple{1000,Int}; Huge() = new(); end
struct Sample; value::Float64; end
make_closure(x) = () -> x
push!(KEPT, make_closure(1))
plant("with \"quotes\"", 7)
foreach(i -> plant("Long$(i)_" * "x"^1000, 300), 1:9)
foreach(bytes -> plant("N"^(bytes - length("Main.")), 3), 4091:4097)
plant("Steady", 100_000)
foreach(_ -> push!(KEPT, Huge()), 1:25)
push!(KEPT, fill(Sample(1), 1 << 20))
scene(() -> nothing, "names")

foreach(_ -> push!(KEPT, Module(:empty), Module(:garbage)), 1:50)
PageScope.snapshot("modules.pgs")

scene(() -> foreach(_ -> GC.gc(false), 1:3), "skipped")

scene("automatic") do
    ballast, before = Any[], Base.gc_num().full_sweep
    while Base.gc_num().full_sweep == before
        length(ballast) < 4000 || error("no automatic full collection happened")
        push!(ballast, Vector{UInt8}(undef, 1 << 20))
    end
end

mutable struct DiedOld; data::NTuple{5,Int}; DiedOld() = new(); end
@noinline plant_doomed() = foreach(_ -> push!(DOOMED, DiedOld()), 1:50_000)
function bury_old()
    plant_doomed()
    GC.gc()
    GC.gc(false)
    fill!(DOOMED, nothing)
end
scene(bury_old, "old")
PageScope.snapshot("swept.pgs")

fetch(Threads.@spawn scene(() -> nothing, "spawned"))

const STOP = Threads.Atomic{Bool}(false)
const ROUNDS = Threads.Atomic{Int}(0)
function churn()
    ring = Vector{Any}(nothing, 1000)
    while !STOP[]
        foreach(i -> ring[i] = Ref(i), eachindex(ring))
        Threads.atomic_add!(ROUNDS, 1)
        yield()
    end
end
const CHURN = Threads.@spawn churn()
while ROUNDS[] == 0
    sleep(0.01)
end
foreach(i -> scene(() -> nothing, "busy$i"), 1:2)
STOP[] = true
wait(CHURN)

GC.enable(false)
outcome(() -> take_page_profile("disabled.json"), "disabled json")
outcome(() -> PageScope.snapshot("disabled.pgs"), "disabled capture")
const REFUSED = open("refused.json", "w")
outcome(() -> take_page_profile(REFUSED), "disabled stream")
GC.enable(true)
println("locked=", islocked(REFUSED.lock))
println("finalizers held back=", ccall(:jl_gc_get_finalizers_inhibited, Cint, (Ptr{Cvoid},), C_NULL))

outcome("buffer") do
    buffer = IOBuffer()
    PageScope.take_page_profile(buffer)
    write("buffer.json", take!(buffer))
end
println("substring=", PageScope.take_page_profile(strip(" substring.json ")))
outcome("closed") do
    stream = open("closed.json", "w")
    close(stream)
    PageScope.take_page_profile(stream)
end
open(take_page_profile, "stream.json", "w")
