# Each thread's stack is mapped between two of Ruby's pages, and a kept Fiber keeps it there.
KEPT = []
1500.times do
  Thread.new { KEPT << Fiber.current << Array.new(400) { "x" * 200 } }.join
end
