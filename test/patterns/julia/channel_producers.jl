# One task for each item, and each holds its array while it is blocked in put!.
function pipeline_demo(n)
    frames = Channel{Vector{Float64}}(1)
    for _ in 1:(FIX ? 1 : n)
        @async foreach(_ -> put!(frames, rand(500_000)), 1:(FIX ? n : 1)) # the line
    end
    for _ in 1:n
        sum(take!(frames))
        sleep(0.005)
    end
end
pipeline_demo(150)
