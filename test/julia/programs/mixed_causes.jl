# 320 MiB of live arrays, and 244 MiB of pages on each of which two types survive together.
mutable struct Bid; fields::NTuple{15,Int}; end
mutable struct Ask; fields::NTuple{15,Int}; end

const FRAMES = [fill(0x01, 8 << 20) for _ in 1:40]
const BIDS = Bid[]
const ASKS = Ask[]

@noinline function trade()
    fields = ntuple(identity, Val(15))
    bids, asks = Bid[], Ask[]
    for _ in 1:1_000_000
        push!(bids, Bid(fields))
        push!(asks, Ask(fields))
    end
    append!(BIDS, bids[1:50:end])
    append!(ASKS, asks[1:50:end])
    nothing
end

trade()
GC.gc(); GC.gc()
