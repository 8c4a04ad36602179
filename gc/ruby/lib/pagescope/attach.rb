# frozen_string_literal: true

module PageScope
  # Answers `pagescope snap --attach`, on whichever of the program's threads Ruby interrupted.
  module Attach
    class << self
      # +settings+ are the settings to leave on: name, value, name, value. If "lifetime" is
      # among them, it takes no snapshot yet, and samples time.
      def serve(path, holders, *settings)
        # An exception from another thread, such as a timeout's, is the program's to rescue.
        Thread.handle_interrupt(Object => :never) do
          load_profiler
          answer(path, holders == "1", settings.each_slice(2).to_h)
        rescue ScriptError, StandardError => e
          File.write("#{path}.error", e.message) if File.directory?(File.dirname(path))
        end
      end

      private

      def answer(path, holders, settings)
        timing = settings.values_at("time", "interval", "lifetime")
        return Lifecycle.sample_time(path, *timing) if timing.last

        leave_on(settings) unless settings.empty?
        PageScope.snapshot(path, holders:)
      end

      # Ruby forbids require where it interrupts a thread, so another does that while it waits.
      def load_profiler
        return if PageScope.respond_to?(:snapshot)

        failure = Thread.new { require_from(File.dirname(__dir__)) }.value
        raise failure if failure
      end

      def require_from(folder)
        $LOAD_PATH.unshift(folder)
        Kernel.require "pagescope"
        nil
      rescue ScriptError, StandardError => e
        e
      ensure
        $LOAD_PATH.delete_at($LOAD_PATH.index(folder))
      end

      def leave_on(settings)
        raise "it is being profiled already, so leave out --at" if PageScope.enabled?

        PageScope.enable(settings.delete("out"), **settings.transform_keys(&:to_sym))
      end
    end
  end
end
