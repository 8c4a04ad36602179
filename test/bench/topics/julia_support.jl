# Measures that other work on the machine disturbs little.

"The time that all threads of this process spend on `work`, in the kernel too."
function processor_seconds(work)
    now() = @ccall(clock()::Clong) / 1e6
    start = now()
    work()
    return now() - start
end

function status_bytes(name)
    status = read("/proc/self/status", String)
    return 1024parse(Int, match(Regex("$name:\\s*(\\d+) kB"), status)[1])
end

"How far RSS rises during `work`. Malloc first gives back what `work` could reuse unseen."
function peak_growth(work)
    @ccall malloc_trim(0::Csize_t)::Cint
    write("/proc/self/clear_refs", "5")  # resets VmHWM
    before = status_bytes("VmRSS")
    work()
    return status_bytes("VmHWM") - before
end
