struct Wrapper{N}
    value::Any
end
const TYPED = Any[]
for i in 1:parse(Int, ARGS[1])
    push!(TYPED, ccall(:jl_new_struct_uninit, Any, (Any,), Wrapper{i}))
end
println(length(TYPED))
