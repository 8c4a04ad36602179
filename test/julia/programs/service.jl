# A service with no state in globals: it is in its workers' variables and its handlers' closures.
mutable struct Session; fields::NTuple{7,Int}; end
mutable struct Response; fields::NTuple{7,Int}; end
mutable struct Audit; fields::NTuple{7,Int}; end

fields(request) = ntuple(_ -> request, Val(7))

function caching_handler()
    cache = Dict{Int,Response}()
    request -> get!(() -> Response(fields(request)), cache, request)
end

let trail = Audit[]
    global audit(request) = push!(trail, Audit(fields(request)))
end

function work(requests, replies, handlers)
    sessions = Session[]
    while true
        request = take!(requests)
        push!(sessions, Session(fields(request)))
        foreach(handle -> handle(request), handlers)
        put!(replies, length(sessions))
    end
end

function serve()
    requests, replies = Channel{Int}(Inf), Channel{Int}(Inf)
    for _ in 1:4
        @async work(requests, replies, Any[caching_handler(), audit])
    end
    for request in 1:4000
        put!(requests, request)
        take!(replies)
    end
    # Stands for the listener, which keeps the queue and so the workers that wait on it.
    @async GC.@preserve requests sleep(600)
    yield()
end

serve()
