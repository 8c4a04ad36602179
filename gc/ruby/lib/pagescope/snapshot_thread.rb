# frozen_string_literal: true

module PageScope
  # The thread that takes snapshots for the triggers `every=`, `rss=` and `signal`.
  module SnapshotThread
    NAME = "pagescope"

    # Programs join, kill or count the threads of this list.
    module Hidden
      def list = super.reject { |thread| thread.name == NAME }
    end

    class << self
      # Runs the block each time that the watcher asks.
      def start(&serve)
        return if @thread&.alive?

        Thread.singleton_class.prepend(Hidden)
        @thread = Thread.new { run(serve) }
        @thread.name = NAME
        @thread.report_on_exception = false
        ThreadGroup.new.add(@thread) unless @thread.group&.enclosed?
      end

      private

      # It inherits the mask of whichever thread started it, and must be able to end with Ruby.
      def run(serve)
        Thread.handle_interrupt(Object => :immediate) do
          Native.attach_thread
          loop do
            serve.call
            Native.wait
          end
        end
      ensure
        Native.detach_thread
      end
    end
  end
end
