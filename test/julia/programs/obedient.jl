# Does what each line of input says, answers with the same word, and is idle in between.
mutable struct Marker; id::Int; end

const MARKERS = [Marker(i) for i in 1:1000]
const SINK = Ref{Any}()
const SPINS = Threads.Atomic{Int}(0)
const BALLAST_BYTES = 512 << 20

# A ccall has no safepoint. The loop must end: Julia 1.12 itself waits for one before it exits.
function spin()
    path = Base.unsafe_convert(Ptr{UInt8}, :stop)  # converting in the loop would be a safepoint
    while ccall(:access, Cint, (Ptr{UInt8}, Cint), path, 0) != 0
        Threads.atomic_add!(SPINS, 1)
        ccall(:usleep, Cint, (Cuint,), 1000)
    end
end

function spin_on_another_thread()
    task = Task(spin)
    task.sticky = true
    ccall(:jl_set_task_tid, Cint, (Any, Cint), task, 1)
    schedule(task)
    while SPINS[] == 0
        Libc.systemsleep(0.01)
    end
end

# It never yields, so only an allocation can serve a trigger.
function allocate_until(path)
    while !isfile(path)
        for i in 1:10_000
            SINK[] = Marker(i)
        end
        Libc.systemsleep(0.001)
    end
    SINK[] = nothing
end

function main()
    ballast = C_NULL
    println("ready ", getpid())
    for command in eachline()
        if command == "grow"
            ballast = Libc.malloc(BALLAST_BYTES)
            ccall(:explicit_bzero, Cvoid, (Ptr{Cvoid}, Csize_t), ballast, BALLAST_BYTES)
        elseif command == "fill"  # to 30 MiB under the limit
            resident = 4096parse(Int, split(readline("/proc/self/statm"))[2])
            bytes = parse(Int, ENV["PAGESCOPE_MEMORY_LIMIT"]) - resident - (30 << 20)
            ccall(:explicit_bzero, Cvoid, (Ptr{Cvoid}, Csize_t), Libc.malloc(bytes), bytes)
        elseif command == "shrink"
            Libc.free(ballast)
        elseif command == "collect"
            GC.gc()
        elseif command == "spin"
            GC.gc()  # so that none is due later: it would wait for ever
            spin_on_another_thread()
        end
        println(command)
        command == "exit" && break
        command == "allocate" && allocate_until("stop")
    end
end

main()
exit(3)
