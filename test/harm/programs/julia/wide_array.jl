const KEPT = [string(i) for i in 1:parse(Int, ARGS[1])]
println(length(KEPT))
