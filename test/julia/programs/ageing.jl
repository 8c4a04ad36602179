# Arguments: FOLDER. Objects die at every age, on pages that collections have been through in every
# order. Each round writes ROUND.pgs, and prints how many objects it kept and how many it dropped.
using PageScope, Random

mutable struct Cell; id::Int; end

const CELLS = Cell[]

@noinline grow(count) = (append!(CELLS, [Cell(i) for i in 1:count]); nothing)
@noinline drop(random, share) = (filter!(_ -> rand(random) > share, CELLS); nothing)

function main(folder)
    random = Xoshiro(1)
    for round in 1:12
        GC.gc()
        grow(rand(random, [0, 500, 20_000]) + (round == 1) * 20_000)
        foreach(_ -> GC.gc(rand(random) < 0.2), 1:round % 4)
        GC.enable(false)
        before = length(CELLS)
        drop(random, rand(random, [0, 0.0005, 0.2]))
        GC.enable(true)
        PageScope.snapshot(joinpath(folder, "$round.pgs"); holders=false)
        println(round, "=", length(CELLS), " ", before - length(CELLS))
    end
end

PageScope.snapshot(joinpath(ARGS[1], "compiled.pgs"); holders=false)
main(ARGS[1])
