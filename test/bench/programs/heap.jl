# Arguments: SHAPE COUNT OUTPUT. Builds a heap, then does what each line of its input names.
#
# dense: objects of one type. mixed: three types at random. sparse: one object in 200 is kept.
# shop: orders of many types, which refer to customers at random.
using Profile, Random

const SHAPE, COUNT, OUTPUT = ARGS[1], parse(Int, ARGS[2]), ARGS[3]
const RANDOM = Xoshiro(1)
endswith(OUTPUT, ".pgs") && using PageScope

mutable struct Red; fields::NTuple{3,Int}; end
mutable struct Green; fields::NTuple{3,Int}; end
mutable struct Blue; fields::NTuple{3,Int}; end
mutable struct Customer; name::String; referrer::Union{Customer,Nothing}; end
mutable struct Item{Kind}; price::Int; label::String; end
mutable struct Order; id::Int; customer::Customer; items::Vector{Any}; end

const LABELS = ["label $i" for i in 1:1000]
const CUSTOMERS = Customer[]
const ITEM_MAKERS = Any[price -> Item{kind}(price, rand(RANDOM, LABELS)) for kind in 1:12]

function record(i, colour)
    fields = (i, i, i)
    colour == 1 ? Red(fields) : colour == 2 ? Green(fields) : Blue(fields)
end

order(id) = Order(id, rand(RANDOM, CUSTOMERS), Any[ITEM_MAKERS[1+(id+i)%12](i) for i in 0:id%4])

@noinline function shop()
    for i in 1:COUNT÷20
        push!(CUSTOMERS, Customer("customer $i", i == 1 ? nothing : rand(RANDOM, CUSTOMERS)))
    end
    return Dict("order $id" => order(id) for id in 1:COUNT)
end

@noinline function records()
    all = Any[record(i, rand(RANDOM, 1:(SHAPE == "mixed" ? 3 : 1))) for i in 1:COUNT]
    SHAPE == "sparse" ? all[begin:200:end] : all
end

const KEPT = SHAPE == "shop" ? shop() : records()

"Leaves young objects, and old garbage."
function churn()
    SHAPE == "shop" && for id in rand(RANDOM, 1:COUNT, COUNT ÷ 100)
        KEPT["order $id"] = order(id)
    end
end

const ACTIONS = Dict(
    "churn" => churn,
    "collect" => GC.gc,
    "pages" => () -> PageScope.snapshot(OUTPUT; holders=false),
    "holders" => () -> PageScope.snapshot(OUTPUT),
    "page profile" => () -> Profile.take_page_profile(OUTPUT),
    # Streaming leaves out the assembly of the JSON, so this is the built-in at its quickest.
    "heap snapshot" => () -> Profile.take_heap_snapshot(OUTPUT; streaming=true))

GC.gc()
GC.gc()
for line in Iterators.flatten([["churn"], eachline()])
    ACTIONS[line]()
    println("done")
    flush(stdout)
end
