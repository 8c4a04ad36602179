# Each eval defines and compiles a method, and Julia never frees one.
Base.Experimental.@compiler_options optimize=0 infer=false
plain(c) = x -> sum(a -> a * x, c)
generated(c) = eval(:(x -> +($((:($a * x) for a in c)...)))) # the line
function search(n)
    best = Inf
    for _ in 1:n
        f = FIX ? plain(rand(12)) : generated(rand(12))
        best = min(best, Base.invokelatest(f, 0.5))
    end
    best
end
search(7000)
GC.gc()
