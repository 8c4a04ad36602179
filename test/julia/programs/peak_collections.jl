# RSS rises through C memory, which the collector does not count: each collection is one asked for.
mutable struct Marker; id::Int; end

function grow()
    memory = Libc.malloc(64 << 20)
    ccall(:explicit_bzero, Cvoid, (Ptr{Cvoid}, Csize_t), memory, 64 << 20)
    sleep(0.2)
end

function main()
    markers = [Marker(i) for i in 1:1000]
    grow()
    GC.gc(); GC.gc()
    start, while_growing = Base.gc_num(), 0
    GC.@preserve markers for _ in 1:4
        pauses = Base.gc_num().pause
        grow()
        while_growing += Base.gc_num().pause - pauses
        GC.gc(false)
    end
    finish = Base.gc_num()
    println("while_growing=", while_growing)
    println("collections=", finish.pause - start.pause)
    println("full=", finish.full_sweep - start.full_sweep)
end

main()
