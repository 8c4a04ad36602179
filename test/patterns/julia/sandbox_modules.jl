# A module is never freed, nor are its globals.
function run_item(code)
    sandbox = Core.eval(Main, :(module $(gensym(:Item)) end))
    include_string(sandbox, code, "item.jl")
    FIX && Core.eval(sandbox, :(table = nothing))
    nothing
end
foreach(_ -> run_item("table = ones(1500, 1000)\n@assert table[1] == 1"), 1:40)
GC.gc(); GC.gc()
