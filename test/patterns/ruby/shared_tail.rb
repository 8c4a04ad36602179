# frozen_string_literal: true

# The last 1,000 bytes of each String share, and so keep, all of it.
def download(id) = (97 + (id % 26)).chr * (1 << 20) # the line

TRAILERS = Array.new(300) do |id|
  tail = download(id)[-1000..]
  GC.start if (id % 10).zero?
  FIX ? String.new(capacity: tail.bytesize) << tail : tail
end
