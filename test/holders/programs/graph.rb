# Builds the graph in the file ARGV[0]. Each line is an object's three references, with -1 for none,
# and the first four objects are the roots.
class Node
  attr_accessor :a, :b, :c

  def initialize = (@a = @b = @c = nil)
end

class Top < Node; end

# On a thread of its own, so that no stale word on this stack keeps an object.
Thread.new do
  rows = File.readlines(ARGV[0]).map { |line| line.split.map(&:to_i) }
  objects = Array.new(rows.size) { |i| i < 4 ? Top.new : Node.new }
  objects.zip(rows) do |object, row|
    object.a, object.b, object.c = row.map { |target| objects[target] unless target.negative? }
  end
  %i[NORTH EAST SOUTH WEST].zip(objects) { |name, top| Object.const_set(name, top) }
  Object.send(:remove_const, :EAST) if ENV["CLEAR"] == "1"
  objects.clear
  nil
end.join
