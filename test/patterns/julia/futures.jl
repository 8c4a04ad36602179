# The worker keeps every result, because this process never collects its dead Futures.
using Distributed
addprocs(1)
function drive(n)
    for _ in 1:n
        job = remotecall(ones, 2, 1000, 1000) # the line
        wait(job)
        FIX && finalize(job)
    end
end
drive(1); GC.gc()
drive(80)
statm = remotecall_fetch(read, 2, "/proc/self/statm", String)
println("worker=", parse(Int, split(statm)[2]) << 12)
