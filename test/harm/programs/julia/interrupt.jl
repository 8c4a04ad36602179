Base.exit_on_sigint(false)
const sink = Ref{Any}()
# With 500,000, Julia 1.12 itself picks one of two heap sizes by chance, 16 MiB apart.
const KEPT = [string(i) for i in 1:300_000]

function work(seconds)
    start = time()
    while time() - start < seconds
        sink[] = [string(i) for i in 1:100]
    end
end

function main()
    work(0.01)
    run(`sh -c "sleep 0.7; kill -INT $(getpid())"`; wait=false)
    try
        work(20)
    catch error
        println(typeof(error))
    end
    before = Base.gc_num().pause
    # Untouched, or the peak of RSS would depend on when these collections happen to fall.
    foreach(_ -> sink[] = Vector{UInt8}(undef, 100_000), 1:20_000)
    println("still collects: ", Base.gc_num().pause > before + 3)
end
main()
