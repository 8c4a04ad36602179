# Overflows its stack and is interrupted, at moments that SEED chooses.
const WNOHANG, WALL = Cint(1), Cint(0x40000000)
ccall(:waitpid, Cint, (Cint, Ptr{Cint}, Cint), -1, C_NULL, WNOHANG | WALL) == -1 ||
    println("the profiler left a child behind")
Base.exit_on_sigint(false)
const SEED = parse(Int, get(ENV, "SEED", "1"))
const KEPT = [string(i) for i in 1:50_000]
const sink = Ref{Any}()

recurse(n) = n < 0 ? throw(sink[]) : (sink[] = zeros(100); recurse(n + 1) + 1)
overflows() = try
    recurse(1)
catch error
    error isa StackOverflowError
end

function is_interrupted(delay, seconds)
    try
        start = time()
        delay > 0 && run(`sh -c "sleep $delay; kill -INT $(getpid())"`; wait=false)
        while time() - start < seconds
            sink[] = [string(i) for i in 1:100]
            GC.safepoint()
        end
        false
    catch error
        error isa InterruptException
    end
end

println(count(i -> fetch(schedule(Task(overflows, (256 + 4 * ((SEED + i) % 16)) * 1024))), 1:5))
is_interrupted(0.0, 0.01)
run(`sh -c "exit $(getpid() - getpid())"`; wait=false)
println(count(i -> is_interrupted(0.1 + hash((SEED, i)) % 100 / 1000, 60.0), 1:2))
println(sum(length, KEPT), " ", GC.enable(true))
