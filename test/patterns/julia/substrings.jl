# The first word of each document keeps the whole document.
const TITLES = AbstractString[]
document(id) = repeat("word$id ", 200_000) # the line
for id in 100:299
    title = SubString(document(id), 1, 7)
    push!(TITLES, FIX ? String(title) : title)
end
GC.gc(); GC.gc()
