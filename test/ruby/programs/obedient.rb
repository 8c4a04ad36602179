# Obeys and repeats each line of its input, and is idle in between.
class Marker; end
MARKERS = Array.new(1_000) { Marker.new }

$stdout.sync = true
puts "ready #{Process.pid}"
$stdin.each_line(chomp: true) do |command|
  puts command
  case command
  when "grow" then $ballast = "x" * (200 << 20)
  when "allocate" then Array.new(10_000) { Object.new } until File.exist?("stop")
  end
end
exit 3
