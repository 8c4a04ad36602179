# Collections that are forced while it is idle free nothing. That must not put off its own later.
const KEPT = Vector{Float64}[]
const sink = Ref{Any}()

for _ in 1:30
    push!(KEPT, ones(1000))
    sleep(0.1)
end
foreach(i -> sink[] = string(i), 1:10_000_000)
println(length(KEPT))
