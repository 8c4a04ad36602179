# C's strings are never freed, and Julia's copies of them leave holes between them.
const TEXT = "x"^2500
function copy_through_c()
    pointer = @ccall strdup(TEXT::Cstring)::Ptr{UInt8} # the line
    text = unsafe_string(pointer)
    FIX && Libc.free(pointer)
    hash(text)
end
sum(_ -> copy_through_c(), 1:80_000)
