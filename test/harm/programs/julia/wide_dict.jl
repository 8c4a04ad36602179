function build(count)
    table = sizehint!(Dict{Int,Base.RefValue{String}}(), count)
    for i in 1:count
        table[i] = Ref(string(i))
    end
    table
end
const KEPT = build(parse(Int, ARGS[1]))
println(length(KEPT))
