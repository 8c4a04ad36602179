# Every thread enables and disables. Arguments: CAPTURE TIMES.
using PageScope

function toggle(capture, times)
    enabled = 0
    for _ in 1:times
        try
            PageScope.enable(capture; at=[:gc, :signal, "every=1h"])
            enabled += 1
        catch error
            # Another thread may have been first.
            error isa PageScope.Error && occursin("already", sprint(showerror, error)) || rethrow()
        end
        PageScope.disable()
    end
    return enabled
end

held() = length(readdir("/proc/self/fd")) + length(readdir("/proc/self/task"))

function main(capture, times)
    toggle(capture, 1)
    before = held()
    enabled = zeros(Int, 4)
    Threads.@threads for thread in 1:4
        enabled[thread] = toggle(capture, times ÷ 4)
    end
    println("enabled=", sum(enabled))
    println("leaked=", held() - before)
    println("on=", PageScope.isenabled())
    PageScope.snapshot(capture; holders=false)
end

main(ARGS[1], parse(Int, ARGS[2]))
