# Works under the hardship that the argument names, keeps 1,000 Markers, and prints a sum.
Warning[:experimental] = false

class Marker; end
class OnlyInChild; end

def churn(count = 100_000) = Array.new(count) { |i| i.to_s }.sum(&:size)

def stress
  GC.stress = true
  Array.new(5) { Class.new { include Module.new }.new.then { churn(3) } }.sum
ensure
  GC.stress = false
end

def auto_compact
  GC.auto_compact = true
  Array.new(3) { churn.tap { GC.start } }.sum
end

def threads = Array.new(4) { Thread.new { churn.tap { GC.start } } }.sum(&:value)

def own_hook
  require "objspace"
  Array.new(3) do
    churn
    ObjectSpace.trace_object_allocations do
      Array.new(200_000) { Object.new }.count { |made| ObjectSpace.allocation_sourceline(made) }
    end
  end.sum
end

def fibers
  paused = Array.new(50) { Fiber.new { loop { Fiber.yield churn(2_000) } } }
  Array.new(2) { paused.sum(&:resume).tap { GC.start } }.sum
end

def forks
  child = fork do
    $kept = Array.new(500) { OnlyInChild.new }
    churn
    exit 7
  end
  churn + Process.wait2(child).last.exitstatus
end

def ractors
  workers = Array.new(2) { Ractor.new { churn } }
  workers.sum { |worker| worker.respond_to?(:value) ? worker.value : worker.take } + churn
end

MARKERS = Array.new(1_000) { Marker.new }
puts send(ARGV.fetch(0))
