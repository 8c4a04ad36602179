# Arguments: CAPTURE ROUNDS. Each round adds one Marker.
using PageScope

mutable struct Marker; id::Int; end

const MARKERS = Marker[]

function main(capture, rounds)
    cap = 128 << 10  # room for three snapshots; the cap needs two
    PageScope.enable(capture; at=:gc, budget="100%", max_size=cap)
    largest = 0
    for round in 1:rounds
        push!(MARKERS, Marker(round))
        GC.gc()
        largest = max(largest, filesize(capture))
    end
    PageScope.disable()
    println("cap=", cap)
    println("largest=", max(largest, filesize(capture)))
end

main(ARGS[1], parse(Int, ARGS[2]))
