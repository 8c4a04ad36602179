# Evaluated code dies at once, so the live slots stay flat unless samples keep it.
live = Array.new(3) do
  Integer(ARGV[0]).times { |index| eval("100.times.map { Object.new }; #{index}") }
  2.times { GC.start }
  GC.stat(:heap_live_slots)
end
puts live.last - live.first < 2000 ? "flat" : "rising: #{live}"
