# GMP keeps the digits of these factorials in malloc.
const TABLE = BigInt[big(1)]
function extend(n)
    for k in 1:n
        push!(TABLE, TABLE[end] * k)
    end
end
extend(22_000)
println("digits=", sum(number -> 8 * number.alloc, TABLE))
