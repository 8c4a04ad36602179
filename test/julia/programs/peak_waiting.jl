# Fills a local variable, then waits for a signal.
mutable struct Row; values::NTuple{9,Int}; end

function main()
    rows = [Row(ntuple(_ -> i, Val(9))) for i in 1:3_000_000]
    GC.gc(false)
    println("ready")
    flush(stdout)
    GC.@preserve rows sleep(600)
end

main()
