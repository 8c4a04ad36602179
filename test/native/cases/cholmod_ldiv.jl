# In Julia 1.12, ldiv! with a sparse Cholesky factor leaks CHOLMOD's workspace on every call.
using LinearAlgebra, SparseArrays
function march(n, steps)
    F = cholesky(spdiagm(-1 => fill(-1.0, n - 1), 0 => fill(4.0, n), 1 => fill(-1.0, n - 1)))
    b = ones(n); x = similar(b)
    for _ in 1:steps
        ldiv!(x, F, b)
    end
    sum(x)
end
march(20_000, 3000)
