# Arrays around memory that the collector did not allocate.
using Mmap
const A = Mmap.mmap(Vector{UInt8}, 200 << 20); fill!(A, 1)
const U = unsafe_wrap(Array, Ptr{Float64}(Libc.malloc(160 << 20)), 20 << 20; own=false); fill!(U, 1)
const O = unsafe_wrap(Array, Ptr{Int32}(Libc.malloc(100 << 20)), 25 << 20; own=true); fill!(O, 1)
const S = String(fill(UInt8('a'), 100 << 20))
