# Prints what could tell one Julia from another.
using Distributed, LinearAlgebra, Random

println("version=", VERSION, " ", Base.GIT_VERSION_INFO.commit)
println("image=", realpath(unsafe_string(Base.JLOptions().image_file)))
println("stdlib=", realpath(joinpath(Sys.STDLIB, "Random")))
println("threads=", Threads.nthreads(), " ", Threads.maxthreadid(), " ", Threads.ngcthreads())
println("load path=", join(LOAD_PATH, '|'))
# Hashed, so that a failure puts no secret in a log.
println("environment=", join(sort!(["$name:$(hash(value))" for (name, value) in ENV]), '|'))
println("numbers=", det(rand(Xoshiro(1), 4, 4)))
println("compiled=", isdir(joinpath(DEPOT_PATH[1], "compiled")))

if "workers" in ARGS
    worker = only(addprocs(1))
    println("worker=", remotecall_fetch(realpath, worker, "/proc/self/exe"))
    rmprocs(worker)
end
