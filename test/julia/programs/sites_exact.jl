# Three lines make one type: all of the first's survive, a tenth of the second's, and the third is
# inlined twice over. It compiles little, since every allocation's stack is recorded.
mutable struct Part; id::Int; end
mutable struct Single; id::Int; end

const KEPT = Vector{Any}(undef, 4000)

@inline inner() = Part(3)
@inline outer() = inner()

@noinline function plant(kept)
    for i in 1:3000
        kept[i] = Part(1)
    end
    for i in 0:2999
        kept[3001 + i ÷ 10] = Part(2)
    end
    for i in 3301:4000
        kept[i] = outer()
    end
end

plant(KEPT)
const SINGLE = Single(1)
