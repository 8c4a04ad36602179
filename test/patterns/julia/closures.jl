# Each closure needs only the length of its array.
const COUNTERS = Function[]
function counter()
    samples = ones(250_000) # the line
    count = length(samples)
    FIX ? () -> count : () -> length(samples)
end
foreach(_ -> push!(COUNTERS, counter()), 1:150)
GC.gc(); GC.gc()
