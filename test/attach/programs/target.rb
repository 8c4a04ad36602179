# Arguments: idle or busy, how many Orders to keep, and how many workers to fork. Says "ready", and
# goes on until the file "stop" exists or, if idle, until its input ends.
class Order
  def initialize(id) = (@id = id)
end

def work = (1..2000).map { |i| { i.to_s => Math.sqrt(i) } }.sum { |row| row.values.sum }

KEPT = Array.new(Integer(ARGV[1] || 1234)) { |i| Order.new(i) }
Integer(ARGV[2] || 0).times { fork { $stdin.read } }
EXPECTED = work
puts "ready"
$stdout.flush
$stdin.read if ARGV[0] == "idle"
(puts "wrong" unless work == EXPECTED) until ARGV[0] == "idle" || File.exist?("stop")
Process.waitall
puts "done"
exit 3
