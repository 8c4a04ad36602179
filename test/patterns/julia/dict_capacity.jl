# A Dict keeps its largest table after its entries are deleted.
const SESSIONS = Dict{Int,Int}()
function burst(n)
    for id in 1:n
        SESSIONS[id] = id # the line
    end
    foreach(id -> delete!(SESSIONS, id), 101:n)
end
burst(8_000_000)
FIX && sizehint!(SESSIONS, length(SESSIONS))
GC.gc(); GC.gc()
