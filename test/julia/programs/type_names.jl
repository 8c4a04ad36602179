# Keeps objects of awkward types. Prints how Julia itself spells the ordinary ones.
using PageScope

mutable struct Tag{T}; x::Int; end
module Outer; module Inner; mutable struct Leaf; x::Int; end; end; end

const KEPT = Any[]
allocate(@nospecialize type) = ccall(:jl_new_struct_uninit, Any, (Any,), type)
keep(@nospecialize(type), count) = foreach(_ -> push!(KEPT, allocate(type)), 1:count)

function define(name)
    symbol = Symbol(name)
    Core.eval(Main, :(mutable struct $symbol; x::Int; end; $symbol))
end

for parameter in Any[Int, Vector{Float64}, Matrix{Int}, Array{Int,3}, Dict{Symbol,Int}, :name, -7,
                     true, Union{}, Union{Int,String}, Tuple{Int,Vararg{String}}, Tuple{},
                     Outer.Inner.Leaf, typeof(sin)]
    keep(Tag{parameter}, 3)
    qualified = sprint(show, Tag{parameter}; context=:module => nothing)
    println(replace(qualified, "Core." => "", r"Base\.(?=Vector|Matrix)" => ""))
end

for name in ["hostile \"quoted\" \\", "hostile\nline\ttab", "hostile\e[2J\e]0;title\a",
             "hostile</script><b>", "hostile 変数 🎉"]
    keep(define(name), 5)
end

keep(define("W"^(16_384 - length("Main."))), 11)
keep(define("L"^20_000 * "a"), 12)
keep(define("L"^20_000 * "b"), 13)

function nest(@nospecialize(wrap), depth)
    type = Int
    for _ in 1:depth
        type = Base.invokelatest(wrap, type)
    end
    type
end
mutable struct Doubling{T}; x::Int; end
mutable struct Deep{T}; x::Int; end
keep(Doubling{nest(@nospecialize(t) -> Pair{t,t}, 22)}, 17)
keep(Deep{nest(@nospecialize(t) -> Val{t}, 1000)}, 18)
keep(Deep{nest(@nospecialize(t) -> Val{t}, 1001)}, 19)

PageScope.snapshot("names.pgs")
PageScope.take_page_profile("names.json")
