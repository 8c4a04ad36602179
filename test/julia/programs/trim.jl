# Runs the program in ARGS[1], then prints how much RSS a malloc_trim(0) gives back.
const PAGE_SIZE = Int(ccall(:getpagesize, Cint, ()))

resident() = PAGE_SIZE * parse(Int, split(read("/proc/self/statm", String))[2])

function trim()
    before = resident()
    ccall(:malloc_trim, Cint, (Csize_t,), 0)
    before - resident()
end

precompile(trim, ())
include(ARGS[1])
println("returned=", trim())
