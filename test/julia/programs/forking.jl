# A child made by fork() collects, and exits as Julia programs do.
mutable struct OnlyInChild; id::Int; end

const KEPT = Any[]

function main()
    GC.gc()
    child = ccall(:fork, Cint, ())
    if child == 0
        push!(KEPT, OnlyInChild(1))
        GC.gc()
        exit(7)
    end
    status = Ref{Cint}()
    ccall(:waitpid, Cint, (Cint, Ref{Cint}, Cint), child, status, 0)
    println("status=", status[] >> 8)
    GC.gc()
end

main()
