# frozen_string_literal: true

# Each key of a thread-local becomes a symbol, which stays even once its value is gone.
1_000_000.times do |id|
  key = FIX ? "job" : "the state of the job with the number #{id}"
  Thread.current[key] = id # the line
  Thread.current[key] = nil
end
