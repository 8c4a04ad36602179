# A Vector{Any} keeps each number in an object of its own.
const READINGS = FIX ? Vector{Float64}(undef, 15_000_000) : Vector{Any}(undef, 15_000_000)
function read_all()
    for i in eachindex(READINGS)
        READINGS[i] = sqrt(i) # the line
    end
end
read_all()
