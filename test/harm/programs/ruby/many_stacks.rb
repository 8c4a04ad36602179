# Each of the 131,072 leaves is reached by a stack of its own.
def branch(depth)
  return Object.new if depth.zero?

  branch(depth - 1)
  branch(depth - 1)
end
branch(17)
