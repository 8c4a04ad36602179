# frozen_string_literal: true

# The threads are kept only to wait for them, and each keeps what it returned.
THREADS = []
200.times do |id|
  THREADS << Thread.new { "x" * (1 << 20) }.join # the line
  THREADS.select!(&:alive?) if FIX
  GC.start if (id % 10).zero?
end
