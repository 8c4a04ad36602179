# frozen_string_literal: true

# Works, then reads a large file, then makes garbage. A second thread has a name that looks like markup.
def now = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)

def repeat_for(seconds)
  finish = now + seconds
  yield while now < finish
end

def compute(seconds) = repeat_for(seconds) { 3000.times { |i| i * i } }
def litter = repeat_for(0.4) { Array.new(2000) { |i| "row #{i}" } }
def slurp = File.open("/dev/zero") { _1.read(200 << 20) } # the jump

define_method(:"</script>;\e[2J") { compute(0.2) }

compute(Float(ARGV[0]))
KEPT = slurp
litter
Thread.new do
  Thread.current.name = "<b>helper"
  send(:"</script>;\e[2J")
end.join
