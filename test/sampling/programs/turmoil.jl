# Compiles, collects, forks, loads libraries and overflows its stack, beside Julia's own profiler.
using Profile
const Libdl = Base.Libc.Libdl
const SECONDS = parse(Float64, get(ENV, "SECONDS", "2"))
const sink = Ref{Any}()

recurse(n) = n < 0 ? throw(sink[]) : recurse(n + 1) + 1

function churn(round)
    sink[] = [string(i) for i in 1:20_000]
    round % 8 == 0 && GC.gc(false)
    Libdl.dlclose(Libdl.dlopen("libresolv.so.2"))
end

function fork_briefly()
    child = ccall(:fork, Cint, ())
    child == 0 && ccall(:_exit, Cvoid, (Cint,), 0)
    ccall(:waitpid, Cint, (Cint, Ptr{Cint}, Cint), child, C_NULL, 0)
end

function repeat_for(work, seconds)
    stop, round = time() + seconds, 0
    while time() < stop
        work(round += 1)
    end
end

compile(round) = Base.invokelatest(eval(:(n -> sum(i * $round for i in 1:n))), 1000)

repeat_for(SECONDS / 2) do round
    task = Threads.@spawn churn(round)
    compile(round)
    wait(task)
    round % 5 == 0 || return
    fork_briefly()
    redirect_stderr(devnull) do
        wait(schedule(Task(() -> try recurse(0) catch end, 256 << 10)))
    end
end

# Julia's own profiler can deadlock by itself beside a backtrace, dlopen or fork.
Profile.init(n=1_000_000, delay=0.005)
@profile repeat_for(round -> (sink[] = [string(i) for i in 1:20_000]), SECONDS / 2)
println(Profile.len_data() > 0)
println("done")
