# Each request interns a new Symbol, and Julia never frees one.
function key(i)
    hash(Symbol("request-header-with-a-long-unique-name-$i"))
end
sum(key, 1:2_000_000)
GC.gc()
