# Stalls the disk, collects, and then waits for a line.
const KEPT = ["row $number" for number in 1:50_000]
touch(ENV["STALL"])
for _ in 1:20
    GC.gc()
    sleep(0.03)
end
println("collected")
flush(stdout)
readline()
