using LinearAlgebra, SparseArrays
const A = sprand(2000, 2000, 0.002) + 10I
println(sum(_ -> norm(A \ rand(2000)) + opnorm(rand(200, 200)), 1:20))
