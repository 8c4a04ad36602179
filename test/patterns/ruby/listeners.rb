# frozen_string_literal: true

# Each view subscribes, and never unsubscribes.
LISTENERS = []

class View
  def show
    @page = "x" * (1 << 20) # the line
    LISTENERS << (listener = proc { @page.size })
    LISTENERS.delete(listener) if FIX
  end
end

250.times { |id| View.new.show.then { GC.start if (id % 10).zero? } }
