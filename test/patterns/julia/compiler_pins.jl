# What the compiler makes lands among short-lived tuples, and pins their pages.
kernel(::Val{N}, x) where {N} = x + N
function serve(n)
    scratch = Any[]
    for i in 1:n
        for k in 1:1500
            push!(scratch, Ref((k, k, k)), Ref((k, k, k, k, k)), Ref(ntuple(_ -> k, 7)), Ref(ntuple(_ -> k, 9)))
        end
        Base.invokelatest(kernel, Val(i), 1) # the line
    end
end
FIX && foreach(i -> Base.invokelatest(kernel, Val(i), 1), 1:1500)
serve(1500)
foreach(_ -> GC.gc(), 1:4)
