function serve()
    seen = Vector{Float64}[]
    while true
        for _ in 1:200
            push!(seen, ones(100))
        end
        Libc.systemsleep(0.0005)
    end
end
serve()
