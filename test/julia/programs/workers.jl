# Each worker keeps 1,000 markers for each unit of its id. Arguments: [CAPTURE to fetch].
using Distributed

nprocs() == 1 && addprocs(2)
@everywhere mutable struct Marker; id::Int; end
@everywhere workers() const MARKERS = [Marker(i) for i in 1:1000 * $(Distributed).myid()]
for worker in workers()
    println("pid", worker, "=", remotecall_fetch(getpid, worker))
end
if !isempty(ARGS)
    using PageScope
    println("paths=", join(PageScope.snapshot(ARGS[1], workers()), ':'))
end
