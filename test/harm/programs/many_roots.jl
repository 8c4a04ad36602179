module Roots end
for i in 1:parse(Int, ARGS[1])
    Core.eval(Roots, :($(Symbol(:r, i)) = $(Ref(i))))
end
const KEPT = [string(i) for i in 1:3_000_000]
