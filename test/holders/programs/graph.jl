# Builds the graph in the file ARGS[1]. Each line is an object's three references, with -1 for none,
# and the first four objects are the roots.
mutable struct Node; a; b; c; end
mutable struct Top; a; b; c; end

function build(file)
    rows = [parse.(Int, split(line)) for line in eachline(file)]
    objects = Any[(i <= 4 ? Top : Node)(nothing, nothing, nothing) for i in eachindex(rows)]
    for (object, row) in zip(objects, rows), (field, target) in enumerate(row)
        target >= 0 && setfield!(object, field, objects[target + 1])
    end
    global NORTH, EAST, SOUTH, WEST = objects
    fill!(objects, nothing)
    nothing
end

build(ARGS[1])
get(ENV, "CLEAR", "") == "1" && (EAST = nothing)
