# Builds trees and drops them, beside a table that stays alive. Arguments: ROUNDS.
mutable struct Node; left::Union{Node,Nothing}; right::Union{Node,Nothing}; end

tree(depth) = depth == 0 ? Node(nothing, nothing) : Node(tree(depth - 1), tree(depth - 1))
nodes(node) = node === nothing ? 0 : 1 + nodes(node.left) + nodes(node.right)

function work(rounds)
    kept = [tree(12) for _ in 1:200]
    total = 0
    for round in 1:rounds
        total += nodes(tree(16))
        kept[mod1(round, end)] = tree(12)
    end
    return total + sum(nodes, kept)
end

const RESULT = @timed work(parse(Int, ARGS[1]))
println("seconds=", RESULT.time)
println("total=", RESULT.value)
