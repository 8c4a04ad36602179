# Each connection's task waits on a Channel that nobody closes.
const INBOXES = Channel{Int}[]
function connect(inbox)
    @async begin
        buffer = ones(100_000) # the line
        foreach(index -> buffer[index] = 0, inbox)
    end
    push!(INBOXES, inbox)
    FIX && close(inbox)
    yield()
end
foreach(_ -> connect(Channel{Int}(1)), 1:400)
