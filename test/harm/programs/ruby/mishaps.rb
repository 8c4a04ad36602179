# Overflows its stack, is interrupted and kills threads, at moments that SEED chooses.
random = Random.new(Integer(ENV.fetch("SEED", 1)))
KEPT = Array.new(50_000) { |index| "kept #{index}" }

def recurse(depth) = [Object.new, recurse(depth + 1)]
def churn = loop { Array.new(100) { |index| "x" * (index * 40) } }

overflows = 3.times.count do
  recurse(0)
rescue SystemStackError
  true
end

interrupts = 5.times.count do
  Thread.new(random.rand(0.02)) { |delay| sleep(delay).then { Process.kill("INT", Process.pid) } }
  churn
rescue Interrupt
  true
end

5.times { Thread.new { churn }.tap { sleep random.rand(0.01) }.kill.join }
p overflows, interrupts, KEPT.sum(&:size), GC.enable
