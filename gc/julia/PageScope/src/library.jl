# Finding and calling the adapter library.

"A snapshot could not be taken or written. The message names the cause."
struct Error <: Exception
    msg::String
end

Base.showerror(io::IO, error::Error) = print(io, "PageScope: ", error.msg)

const Libdl = Base.Libc.Libdl
const LIBRARY = Ref{Ptr{Cvoid}}(C_NULL)  # while null, dlsym searches every loaded library

lookup(name::Symbol)::Ptr{Cvoid} = ccall(:dlsym, Ptr{Cvoid}, (Ptr{Cvoid}, Cstring), LIBRARY[], name)

# The fork and `pagescope run` have loaded the library already; otherwise it is beside the command.
function load_library()::Nothing
    lookup(:pagescope_julia_boot) == C_NULL || return nothing
    command = Sys.which("pagescope")
    command === nothing && throw(Error(
        "the pagescope command is not on the PATH. Install pagescope (`make install`, or its " *
        "tarball or .deb), then add its bin folder to the PATH"))
    path = joinpath(dirname(dirname(realpath(command))), "lib", "pagescope", "libpagescope-julia.so")
    isfile(path) || throw(Error("$path is missing; install pagescope again"))
    LIBRARY[] = Libdl.dlopen(path, Libdl.RTLD_NOW | Libdl.RTLD_GLOBAL)
    return nothing
end

function entry(name::Symbol)::Ptr{Cvoid}
    load_library()
    address = lookup(name)
    address == C_NULL && throw(Error(
        "the installed pagescope has no $name. Install the version that matches this package"))
    return address
end

struct Reply
    text::Ptr{UInt8}
    length::Csize_t
    failed::Bool
end

"Run `call(reply)`, and return the reply's text or throw it."
function ask(call::Function)::String
    box = Ref(Reply(C_NULL, 0, true))
    disable_sigint(() -> call(box))  # an interrupt would jump over the library's frames
    reply = box[]
    text = reply.text == C_NULL ? "out of memory" : unsafe_string(reply.text, reply.length)
    Libc.free(reply.text)
    reply.failed && throw(Error(text))
    return text
end

"What the `pagescope` command prints when given `words`."
function command(words::String...)::String
    return ask() do reply
        ccall(entry(:pagescope_julia_command), Cvoid, (Ref{Reply}, Ptr{Cstring}, Cint),
              reply, collect(words), length(words))
    end
end
