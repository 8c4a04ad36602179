# frozen_string_literal: true

# Each thread of a pool keeps what its last job left.
def job
  Thread.current[:page] = "x" * (40 << 20) # the line
ensure
  Thread.current[:page] = nil if FIX
end

WORKERS = []
8.times do
  WORKERS << worker = Thread.new do
    Fiber.current # as under most servers, the thread then has a fiber of its own
    job
    sleep
  end
  Thread.pass until worker.stop?
  GC.start
end
