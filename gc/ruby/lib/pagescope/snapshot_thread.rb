# frozen_string_literal: true

module PageScope
  # The thread that takes snapshots for the triggers `every=`, `rss=` and `signal`.
  module SnapshotThread
    NAME = "pagescope"

    # Hides our thread from Thread.list, since programs join, kill or count the threads in it.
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

      # A thread inherits its starter's interrupt mask, which could keep it alive at exit.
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
