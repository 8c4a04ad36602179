# Arguments: OBJECTS [floor]. For each line it reads, which names a workload, allocates that many
# objects.
# `floor` turns on Julia's own allocation hook and makes it return at once.
const OBJECTS = parse(Int, ARGS[1])

mutable struct Record; fields::NTuple{3,Int}; end

const LATEST = Ref(Record((0, 0, 0)))
const LATEST_STRING = Ref("")

# Compiled code allocates these itself.
@noinline function records()
    for i in 1:OBJECTS
        LATEST[] = Record((i, i, i))
    end
end

# The runtime's C code allocates these.
@noinline function strings()
    for _ in 1:OBJECTS
        LATEST_STRING[] = Base._string_n(20)
    end
end

function empty_the_hook()
    library = Base.Libc.Libdl.dlpath("libjulia-internal")
    symbols = read(`nm $library`, String)
    offset(name) = parse(UInt, match(Regex("^(\\w+) . $name\$", "m"), symbols)[1]; base=16)
    base = cglobal(:jl_start_alloc_profile, UInt8) - offset("jl_start_alloc_profile")
    hook = base + offset("_maybe_record_alloc_to_profile")
    all_access, ret = 7, 0xc3
    failed = @ccall mprotect((UInt(hook) & ~UInt(4095))::UInt, 4096::Csize_t, all_access::Cint)::Cint
    systemerror("mprotect", failed != 0)
    unsafe_store!(hook, ret)
    @ccall jl_start_alloc_profile(0::Cdouble)::Cvoid
end

"floor" in ARGS && empty_the_hook()
println("done")
flush(stdout)
for workload in eachline()
    workload == "structs" ? records() : strings()
    println("done")
    flush(stdout)
end
