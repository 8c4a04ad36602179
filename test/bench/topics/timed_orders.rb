# The object that the Ruby benchmarks allocate, and their clock.
class Order
  def initialize(id) = @id = id
end

def milliseconds
  start = Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
  yield
  Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond) - start
end
