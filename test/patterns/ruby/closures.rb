# frozen_string_literal: true

# Each block reads only `size`, but keeps `body` too.
def reporter
  body = "x" * (1 << 20) # the line
  size = body.size
  body = nil if FIX # rubocop:disable Lint/UselessAssignment
  -> { size }
end

REPORTERS = Array.new(250) { |id| reporter.tap { GC.start if (id % 10).zero? } }
