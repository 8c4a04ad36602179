# Each place keeps 1,000 objects of a type of its own, so a type's holder has one right answer.
mutable struct Item{Place}; id::Int; end

@noinline function items(place::Symbol)
    made = Any[]
    for id in 1:1000
        push!(made, Item{place}(id))
    end
    made
end

callback(captured) = () -> length(captured)
const CALLBACK = callback(items(:closure))

let state = items(:method)
    global handler() = length(state)
end

const QUEUE = Channel{Any}(Inf)
foreach(item -> put!(QUEUE, item), items(:channel))

module Outer
module Inner
const STORE = Main.items(:nested)
end
end

variable = items(:variable)

const FIRST = items(:shared)
const SECOND = copy(FIRST)

# Weak references are declared on both sides of their holder, whichever is walked first.
const BEFORE = WeakRef[]
const STRONG = items(:weak)
const WEAK = [WeakRef(item) for item in STRONG]
append!(BEFORE, [WeakRef(item) for item in STRONG])

# Only a timer's queue refers to these tasks: no global leads to them.
function keep_in_frame()
    kept = items(:task_frame)
    GC.@preserve kept sleep(600)
end

function keep_in_storage()
    task_local_storage(:kept, items(:task_storage))
    sleep(600)
end

for work in (keep_in_frame, keep_in_storage)
    schedule(Task(work))
end
yield()
task_local_storage(:kept, items(:main_storage))

mutable struct Link; next::Union{Link,Nothing}; end
const LIST = foldl((next, _) -> Link(next), 2:1_000_000; init=Link(nothing))

mutable struct Ring; next::Union{Ring,Nothing}; end
function ring(length)
    last = Ring(nothing)
    last.next = foldl((next, _) -> Ring(next), 2:length; init=last)
end
const CYCLE = ring(1000)

const TABLES = Dict(key => ones(Float32, 1 << 18) for key in 1:32)
