# A cache with a bound, which four threads fill from a queue with a bound.
require "json"
CACHE = {}
JOBS = SizedQueue.new(16)
workers = Array.new(4) do
  Thread.new do
    while (id = JOBS.pop)
      CACHE[id] = JSON.parse(JSON.generate(Array.new(100) { |i| { id: i, text: "x" * 100 } }))
      CACHE.shift if CACHE.size > 200
    end
  end
end
10_000.times { |id| JOBS << id }
JOBS.close
workers.each(&:join)
