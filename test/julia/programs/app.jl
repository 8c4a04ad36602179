# An ordinary program that knows nothing of the profiler. Its first argument says how it ends.
mutable struct Order; id::Int; end
const KEPT = Order[]
for id in 1:1234
    push!(KEPT, Order(id))
end

println("arguments=", join(ARGS, '|'))
println("program=", PROGRAM_FILE)
println("project=", Base.active_project())
println("load path=", join(LOAD_PATH, '|'))
println("threads=", Threads.nthreads())
println(stderr, "a line on standard error")

if ARGS[1] == "wait"
    println("ready")
    flush(stdout)
    sleep(600)
end
println("input=", readline())
ARGS[1] == "disable" && GC.enable(false)
const RLIMIT_FSIZE = 1
ARGS[1] == "limit" && ccall(:setrlimit, Cint, (Cint, Ptr{Culong}), RLIMIT_FSIZE, Culong[200, 200])
ARGS[1] == "exit" && exit(3)
ARGS[1] == "throw" && error("the program failed")
