# Stalls the disk, collects, and then waits for a line.
KEPT = Array.new(50_000) { |number| "row #{number}" }
File.write(ENV.fetch("STALL"), "")
20.times do
  GC.start
  sleep 0.03
end
puts "collected"
$stdout.flush
$stdin.gets
