# Reads the clock in a loop, 50 calls deep, and adds up the gaps in which it did not run.
using Profile

function cpu_time(clock)
    now = Ref((0, 0))
    ccall(:clock_gettime, Cint, (Cint, Ref{Tuple{Int,Int}}), clock, now)
    return now[][1] * 10^9 + now[][2]
end
other_threads() = cpu_time(2) - cpu_time(3)

function spin(nanoseconds)
    start = last = time_ns()
    gaps = 0
    while last - start < nanoseconds
        step = time_ns() - last
        2000 <= step <= 1_000_000 && (gaps += Int(step))
        last += step
    end
    return gaps
end

@noinline deep(depth, nanoseconds) = depth == 0 ? spin(nanoseconds) : deep(depth - 1, nanoseconds) + 1

function measure()
    deep(50, 2e9)
    before = other_threads()
    gaps = deep(50, parse(Float64, ARGS[2]) * 1e9)
    others = other_threads() - before
    println("gaps=$gaps\nothers=$others")
end

ARGS[1] == "Profile" ? (Profile.init(delay=0.01); @profile measure()) : measure()
