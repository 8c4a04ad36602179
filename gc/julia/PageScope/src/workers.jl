# Snapshots of Distributed's workers. Distributed is not a dependency: whoever has workers has it.

const DISTRIBUTED = Base.PkgId(Base.UUID("8ba89e20-285c-5b6f-9357-94700520ee1b"), "Distributed")

"The bytes of a capture with one snapshot of this process."
function snapshot_bytes(holders::Bool)::Vector{UInt8}
    return mktempdir(folder -> read(snapshot(joinpath(folder, "heap.pgs"); holders)))
end

"""
    snapshot(path, workers; holders=true) -> paths

Take a snapshot on each of these `Distributed` processes, and bring it back to a file here:
`heap.worker2.pgs` for worker 2 and the path `heap.pgs`. They need no shared disk.
"""
function snapshot(path::AbstractString, workers::AbstractVector{<:Integer};
                  holders::Bool=true)::Vector{String}
    distributed = Base.require(DISTRIBUTED)
    stem, extension = splitext(path)
    request = :(Base.invokelatest(Base.require($(Base.PkgId(PageScope))).snapshot_bytes, $holders))
    return asyncmap(workers) do worker
        bytes = Base.invokelatest(distributed.remotecall_fetch, Core.eval, worker, Main, request)
        save("$stem.worker$worker$extension", bytes)
    end
end

function save(path::String, capture::Vector{UInt8})::String
    ask() do reply
        ccall(entry(:pagescope_julia_save), Cvoid, (Ref{Reply}, Cstring, Ptr{UInt8}, Csize_t),
              reply, path, capture, length(capture))
    end
    return path
end
