# Plants live and dead objects, takes snapshots, and prints the collector's own totals.
require "pagescope"

class Narrow
  def initialize = @a = 1
end

class Wide
  def initialize = @a = @b = @c = @d = @e = @f = @g = @h = @i = @j = @k = @l = 1
end

module Planted
  class Kept < Narrow; end
  class KeptWide < Wide; end
  class DiesOld < Narrow; end
  class DiesYoung < Wide; end
end

KEPT = []
DOOMED = []

# A finished thread leaves no stray pointers on a stack.
Thread.new do
  5_000.times { KEPT << Planted::Kept.new }
  3_000.times { KEPT << Planted::KeptWide.new }
  2_000.times { DOOMED << Planted::DiesOld.new }
  4.times { GC.start }
  700.times { DOOMED << Planted::DiesYoung.new }
  GC.start
end.join
DOOMED.clear
PageScope.snapshot("planted.pgs", holders: false)

KEPT << "x" * (8 << 20) << Array.new(1 << 20, 0) << (1..200_000).to_h { |key| [key, key] }
2.times { GC.start }
pages = GC.stat(:heap_eden_pages)
PageScope.snapshot("settled.pgs", holders: false)
marked = GC.stat(:heap_marked_slots)
puts "pages=#{pages}", "marked=#{marked}"
