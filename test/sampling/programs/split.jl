# Spends CPU time, sleep and page faults in known shares, on every thread.
const MODE = ARGS[1]
const CLOCK = MODE == "wall" ? 1 : 3
const KEPT = Channel{Vector{UInt8}}(100)
const SPENT = Channel{String}(100)

function seconds()
    now = Ref((0, 0))
    ccall(:clock_gettime, Cint, (Cint, Ref{Tuple{Int,Int}}), CLOCK, now)
    return now[][1] + now[][2] / 1e9
end

@noinline function spend(share)
    if MODE == "faults"
        bytes = Vector{UInt8}(undef, round(Int, share * (100 << 20)))
        put!(KEPT, fill!(bytes, 1))
        return 0.0
    end
    total, finish = 0.0, seconds() + share
    while seconds() < finish
        for i in 1:20000
            total += sqrt(i)
        end
    end
    return total
end

heavy(scale) = spend(0.6scale) + 1
light(scale) = spend(0.2scale) + 2
napping(scale) = Threads.nthreads() == 1 ? sleep(0.4scale) : Libc.systemsleep(0.4scale)

function work(scale)
    Threads.@threads :static for _ in 1:Threads.nthreads()
        for part in (heavy, napping, light)
            start = seconds()
            part(scale)
            put!(SPENT, "$part $(seconds() - start)")
        end
    end
end

foreach(part -> precompile(part, (Float64,)), (heavy, napping, light))
GC.enable(false)
work(0.001)
work(1.0)
GC.enable(true)
close(SPENT)
foreach(println, SPENT)
