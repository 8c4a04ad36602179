# Survivors from three lines, among enough garbage that the argument `compact` moves them.
class Part
  def initialize(kind) = @kind = kind
end

KEPT = []

def inner = Part.new(3)

def plant
  batch = Array.new(60_000) { Part.new(1) }
  batch.each_slice(20) { |slice| KEPT << slice.first }
  300.times { KEPT << Part.new(2) }
  700.times { KEPT << inner }
  batch.clear
end

Thread.new { plant }.join
GC.compact if ARGV.include?("compact")
puts "moved=#{GC.stat(:total_moved_objects)}"
