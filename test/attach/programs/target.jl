# Arguments: idle or busy, and how many Orders to keep. Says "ready", and goes on until the file
# "stop" exists or, if idle, until its input ends.
mutable struct Order; id::Int; end

# A program with one thread may count on its finalizers running there.
function work()
    finalizer(_ -> Threads.threadid() == 1 || ccall(:puts, Cint, (Cstring,), "wrong"), Ref(0))
    sum(row -> sum(values(row)), [Dict(string(i) => sqrt(i)) for i in 1:2000])
end

const KEPT = [Order(i) for i in 1:parse(Int, get(ARGS, 2, "1234"))]
const EXPECTED = work()
println("ready")
ARGS[1] == "idle" && read(stdin)
while ARGS[1] == "busy" && !isfile("stop")
    work() == EXPECTED || println("wrong")
end
println("done")
exit(3)
