# Loaded before a case. With FIX=1, the case does what the report advises.
const FIX = get(ENV, "FIX", "") == "1"
rss() = parse(Int, split(read("/proc/self/statm", String))[2]) << 12
atexit(() -> println("rss=", rss(), "\npeak=", Sys.maxrss()))
