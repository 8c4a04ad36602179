# Only strings use size classes that are not multiples of 16, on 1.10.
# Arguments: COUNT SLOT_SIZE...
using PageScope

const COUNT, SLOT_SIZES... = parse.(Int, ARGS)
const KEPT = Vector{Any}(nothing, COUNT * length(SLOT_SIZES))
const DOOMED = copy(KEPT)

@noinline function plant()
    for (class, slot_size) in enumerate(SLOT_SIZES), i in 1:COUNT
        bytes = slot_size - 17  # less the header, the length and the final NUL
        KEPT[(class - 1) * COUNT + i] = "k"^bytes
        DOOMED[(class - 1) * COUNT + i] = "d"^bytes
    end
end

function main()
    PageScope.snapshot("warm.pgs")
    PageScope.snapshot("before.pgs")
    PageScope.snapshot("idle.pgs")
    plant()
    fill!(DOOMED, nothing)
    PageScope.snapshot("after.pgs")
end

main()
