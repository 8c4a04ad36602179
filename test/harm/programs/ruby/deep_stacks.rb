def descend(depth, gate) = depth.zero? ? gate.pop : [descend(depth - 1, gate)]

gate = Queue.new
threads = Array.new(200) { Thread.new { descend(2000, gate) } }
sleep 0.05 until gate.num_waiting == threads.size
KEPT = Array.new(2_000_000) { |index| "s#{index}" }
gate.close
threads.each(&:join)
