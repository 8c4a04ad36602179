# Reads 4,000 frames through a C library. Given `fixed`, it closes each one.
const LIBRARY = abspath("libframes.so")

@noinline function brightness()
    frame = @ccall LIBRARY.frame_open(100_000::Csize_t)::Ptr{UInt8}
    first_pixel = unsafe_load(frame)
    "fixed" in ARGS && @ccall LIBRARY.frame_close(frame::Ptr{UInt8})::Cvoid
    first_pixel
end

println(sum(brightness() for _ in 1:4000))
