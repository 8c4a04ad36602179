# frozen_string_literal: true

# One thread for each item, and each holds its String while it is blocked in push.
QUEUE = SizedQueue.new(1)
def produce(count) = count.times { QUEUE.push("x" * (4 << 20)) } # the line

threads = Array.new(FIX ? 1 : 60) { Thread.new { produce(FIX ? 60 : 1) } }
Thread.pass until threads.all?(&:stop?)
