# One of two ranks under mpirun. They wait for each other, as those of a real job do.
mutable struct Marker; id::Int; end

const RANK = parse(Int, ENV["OMPI_COMM_WORLD_RANK"])
const MARKERS = [Marker(i) for i in 1:1000(RANK + 1)]

touch("arrived$RANK")
while !isfile("arrived$(1 - RANK)")
    sleep(0.05)
end
