# frozen_string_literal: true

# A finalizer that is made inside an object keeps that object for good.
class Upload
  def self.cleaner = proc {}

  def store
    @body = "x" * (1 << 20) # the line
    ObjectSpace.define_finalizer(self, FIX ? Upload.cleaner : [proc {}].first)
  end
end

$VERBOSE = nil # Ruby warns of this mistake
250.times { |id| Upload.new.store.then { GC.start if (id % 10).zero? } }
