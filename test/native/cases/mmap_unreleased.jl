# Each mapping of the file stays resident until a collection finalizes its array.
using Mmap
function checksum(path)
    open(path) do io
        bytes = Mmap.mmap(io)
        sum(bytes)
    end
end
open(io -> foreach(_ -> write(io, ones(UInt8, 1 << 20)), 1:16), ARGS[1], "w")
checksum(ARGS[1]); GC.gc(); GC.gc()
GC.enable(false)
for _ in 1:25; checksum(ARGS[1]); end
GC.enable(true)
