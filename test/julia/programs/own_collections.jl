# Allocates too little to start a collection, so each one is asked for. Arguments: [CAPTURE].
using PageScope

function main()
    isempty(ARGS) || PageScope.enable(ARGS[1]; at=:gc, budget="100%")
    start = Base.gc_num()
    for full in (false, false, true, false, true, false)
        GC.gc(full)
        sleep(0.05)
    end
    finish = Base.gc_num()
    isempty(ARGS) || PageScope.disable()
    println("collections=", finish.pause - start.pause)
    println("full=", finish.full_sweep - start.full_sweep)
end

main()
