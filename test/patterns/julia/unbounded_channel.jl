# The producer never has to wait for its slow consumer.
const JOBS = Channel{Vector{Float64}}(FIX ? 4 : Inf)
produce() = foreach(_ -> put!(JOBS, ones(250_000)), 1:150) # the line
@async produce()
take!(JOBS)
GC.gc(); GC.gc()
