module Roots end
function define(names)
    Core.eval(Roots, Expr(:global, names...))
    foreach(name -> invokelatest(setglobal!, Roots, name, Ref(0)), names)
end
foreach(define, Iterators.partition((Symbol(:r, i) for i in 1:parse(Int, ARGS[1])), 1000))
const KEPT = [string(i) for i in 1:3_000_000]
