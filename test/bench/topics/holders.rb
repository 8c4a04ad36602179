# Arguments: OBJECTS OUTPUT. Times GC.start and a snapshot without and with holders.
require "pagescope"
require_relative "timed_orders"
OBJECTS, OUTPUT = ARGV

KEPT = Array.new(Integer(OBJECTS)) { |i| Order.new(i) }
2.times { GC.start }
# In turns, so that a busy machine slows all alike.
rounds = Array.new(5) do
  { gc: milliseconds { GC.start },
    without: milliseconds { PageScope.snapshot(OUTPUT, holders: false) },
    with: milliseconds { PageScope.snapshot(OUTPUT, holders: true) } }
end
rounds.first.each_key { |key| puts "#{key}_ms=#{rounds.map { |round| round[key] }.min}" }
