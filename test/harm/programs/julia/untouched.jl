const SPARE = Vector{UInt8}(undef, 2^30)
const DATA = ones(20_000_000)
