# Arguments: OBJECTS OUTPUT. Times GC.gc() and a snapshot without and with holders.
using PageScope

const OBJECTS, OUTPUT = ARGS

mutable struct Record; fields::NTuple{3,Int}; end

const KEPT = [Record((i, i, i)) for i in 1:parse(Int, OBJECTS)]

snapshot_seconds(holders) = @elapsed PageScope.snapshot(OUTPUT; holders)

GC.gc()
GC.gc()
# In turns, so that a busy machine slows all alike. The best round leaves out compilation.
const ROUNDS = [(gc=@elapsed(GC.gc()), without=snapshot_seconds(false), with=snapshot_seconds(true))
                for _ in 1:5]
for key in keys(first(ROUNDS))
    println(key, "_ms=", 1000minimum(round -> round[key], ROUNDS))
end
