old = Array.new(600_000) { Object.new }
4.times { GC.start }
GC.config(rgengc_allow_full_mark: false)
majors = GC.stat(:major_gc_count)
old.clear

require "pagescope"
PageScope.enable(ARGV[0], at: :gc)
kept = []
60.times do
  kept << ("x" * 4_000_000)
  Array.new(10_000) { Object.new }
  sleep 0.02
end
PageScope.disable
puts GC.stat(:major_gc_count) - majors
