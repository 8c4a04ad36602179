"""
Records every slot of every heap page from the collector's sweep phase. See [`snapshot`](@ref),
[`enable`](@ref), [`sample_time`](@ref), [`report`](@ref) and [`take_page_profile`](@ref).
"""
module PageScope

include("library.jl")

"""
    snapshot(path; holders=true) -> path

Run a full collection and write one exact snapshot of it. An older capture at `path` is replaced,
unless it is the one that [`enable`](@ref) opened: then the snapshot is added to it.
"""
function snapshot(path::AbstractString; holders::Bool=true)::AbstractString
    ask() do reply
        ccall(entry(:pagescope_julia_snapshot), Cvoid, (Ref{Reply}, Cstring, Cint),
              reply, path, holders)
    end
    return path
end

"""
    sample_time(f, path; mode=:cpu, interval=nothing, holders=true) -> f()

Sample the stacks of every thread while `f` runs, then take a snapshot. Both go to `path`. `mode` is
`:cpu`, `:wall` or `:faults`. `interval` is a time such as `"10ms"`, or a number of faults.
"""
function sample_time(f::Function, path::AbstractString; mode::Union{Symbol,AbstractString}=:cpu,
                     interval::Union{Nothing,Integer,AbstractString}=nothing, holders::Bool=true)::Any
    path = abspath(path)
    ask() do reply
        ccall(entry(:pagescope_julia_sample_time), Cvoid, (Ref{Reply}, Cstring, Cstring, Cstring),
              reply, path, string(mode), string(something(interval, "")))
    end
    try
        return f()
    finally
        snapshot(path; holders)
    end
end

include("workers.jl")

"""
    enable(path; at=:gc, holders, sites, time, interval, budget, max_size) -> path

Write snapshots to `path` until [`disable`](@ref). `at` is a trigger or a list of them, such as
`[:signal, "every=30s"]`. Holders are traced by default at every trigger but `:gc`. `sites=N` samples
about one allocation in `N`, and `sites=true` one in 1,000. `time` and `interval` are as `mode` and
`interval` for [`sample_time`](@ref). `budget="2%"` bounds the time that snapshots at `:gc`
take, and `max_size="256MiB"` the file.
"""
function enable(path::AbstractString; at::Union{Symbol,AbstractString,Tuple,Vector}=:gc,
                sites::Integer=0, options...)::String
    words = String["out", path, "at", at isa Union{Tuple,Vector} ? join(at, ',') : string(at),
                   "sites", string(sites isa Bool ? 1000sites : sites)]
    for (name, value) in options
        value === nothing || push!(words, string(name), string(value))
    end
    return ask() do reply
        ccall(entry(:pagescope_julia_enable), Cvoid, (Ref{Reply}, Ptr{Cstring}, Cint),
              reply, words, length(words))
    end
end

"Stop profiling and close the capture."
disable()::Nothing = ccall(entry(:pagescope_julia_disable), Cvoid, ())

"Whether profiling is on, by [`enable`](@ref), `PAGESCOPE_OUT` or `pagescope run`."
isenabled()::Bool = ccall(entry(:pagescope_julia_is_enabled), Cint, ()) != 0

"The report of one snapshot, which is in the temporary file `path`."
struct Report
    path::String
    view::Vector{String}  # options of `pagescope report`
end

Report(path::AbstractString) = Report(path, String[])

Base.show(io::IO, report::Report) = print(io, command("report", report.path, report.view...))

# A notebook shows the page map unless one view was asked for.
Base.showable(::MIME"text/html", report::Report)::Bool = isempty(report.view)

# In a frame, so that the page map's scripts and styles keep to themselves.
function Base.show(io::IO, ::MIME"text/html", report::Report)
    page = replace(command("map", report.path, "-o", "-"), '&' => "&amp;", '"' => "&quot;")
    print(io, "<iframe title=\"pagescope\" sandbox=\"allow-scripts\" ",
          "style=\"width: 100%; height: 900px; border: 0\" srcdoc=\"", page, "\"></iframe>")
end

"""
    report(capture=snapshot(tempname()); by, type, holder, top, ...)

Take a snapshot now, or read `capture`. The result displays as its report, and in a notebook as the
page map. Each keyword is an option of `pagescope report`, as in `report(by=:holder, top=5)`.
"""
report(capture::AbstractString=snapshot(tempname()); view...)::Report =
    Report(capture, String["--$name=$value" for (name, value) in view])

"""
    take_page_profile(io_or_path)

Write the JSON that `Profile.take_page_profile` is meant to, on any version of Julia.
"""
function take_page_profile(io::IO)::Nothing
    isopen(io) && iswritable(io) ||
        throw(Error("the stream is closed or read-only; pass one that is open for writing"))
    write_whole(io, page_profile(), "the stream")
end

function take_page_profile(path::AbstractString)::AbstractString
    json = page_profile()  # first, so that a failure leaves the file as it was
    try
        open(io -> write_whole(io, json, path), path, "w")
    catch error
        error isa SystemError || rethrow()
        throw(Error("cannot write $path: $(Libc.strerror(error.errnum))"))
    end
    return path
end

# An IOStream reports a full disk only by writing less than it was given.
function write_whole(io::IO, text::String, name::AbstractString)::Nothing
    write(io, text) == sizeof(text) || throw(Error("cannot write $name: $(Libc.strerror())"))
    flush(io)
    return nothing
end

page_profile()::String =
    ask(reply -> ccall(entry(:pagescope_julia_page_profile), Cvoid, (Ref{Reply},), reply))

function __init__()::Nothing
    ccall(:jl_generating_output, Cint, ()) == 0 || return nothing
    load_library()
    ccall(entry(:pagescope_julia_read_environment), Cvoid, ())
end

precompile(snapshot, (String,))

end
