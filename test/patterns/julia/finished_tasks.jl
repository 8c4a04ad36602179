# The tasks are kept only to wait for them, and each keeps what it returned.
const TASKS = Task[]
render() = ones(250_000) # the line
for _ in 1:150
    push!(TASKS, @async render())
    wait(TASKS[end])
    FIX && filter!(!istaskdone, TASKS)
end
GC.gc(); GC.gc()
