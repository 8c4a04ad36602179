# One column of each matrix, stored inline in a struct, keeps the whole matrix.
struct Trace{Column}; id::Int; last::Column; end
simulate(id) = fill(Float64(id), 1000, 250) # the line
column(id) = FIX ? copy(view(simulate(id), :, 250)) : view(simulate(id), :, 250)
const TRACES = [Trace(id, column(id)) for id in 1:150]
GC.gc(); GC.gc()
