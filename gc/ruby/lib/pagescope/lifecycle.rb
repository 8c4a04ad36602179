# frozen_string_literal: true

module PageScope
  # Keeps profiling on across what a process goes through: triggers, forks, Ractors and its exit.
  module Lifecycle
    NO_SITES_WITH_RACTORS = "sites are off, because Ruby does not report every collection once " \
                            "there is a second Ractor"
    NO_FORECAST_WITH_RACTORS = "pagescope: there is no forecast of compaction while a second " \
                               "Ractor runs\n"

    # Gives each child a capture of its own.
    module Forks
      def _fork = super.tap { |pid| Lifecycle.restart if pid.zero? }

      def daemon(*)
        Native.disable(false) if (was_on = Native.enabled?)
        super
      ensure
        Lifecycle.restart if was_on
      end
    end

    class << self
      def start(settings)
        follow(Native.enable(settings.flat_map { |name, value| [name.to_s, value.to_s] }))
      end

      def start_from_environment = quietly { follow(Native.enable_from_environment) }

      def restart = quietly { follow(Native.enable_in_child) }

      # Samples time until the next snapshot to +path+.
      def sample_time(path, mode, interval, lifetime = nil)
        hook_process
        watch_for_ractors
        PageScope.check(Native.sample_time(path, mode, interval, lifetime))
        place_threads
      end

      def stop
        @ractors&.disable
        PageScope.check(Native.disable(true))
      end

      # Takes the snapshot for the trigger `exit`, if there is one, and waits for the capture.
      def finish(error = nil)
        in_place { Native.finish(forecast?, error.is_a?(NoMemoryError)) }
      end

      # A collection waits for every Ractor, and a copy of the process has only one thread.
      def may_forecast?
        return true if Ractor.count == 1

        $stderr.write(NO_FORECAST_WITH_RACTORS) unless @told_of_ractors
        @told_of_ractors = true
        false
      end

      # Compacting would move objects between the walk and the trace, and hide the fragmentation.
      def in_place
        compacts = GC.respond_to?(:auto_compact) && GC.auto_compact
        GC.auto_compact = false if compacts
        yield
      ensure
        GC.auto_compact = true if compacts
      end

      private

      # Sets up what the settings need, unless enabling ended in +failure+.
      def follow(failure)
        PageScope.check(failure)
        return unless Native.enabled?

        hook_process
        listen if Native.needs_thread?
        watch_for_ractors if Native.may_sample?
        place_threads
      end

      # Ruby would not report threads that are already waiting until they next run.
      def place_threads
        Thread.list.each do |thread|
          id = thread.native_thread_id
          Native.place_thread(thread, id) if id
        end
      end

      def quietly
        yield
      rescue StandardError => e
        Native.disable(true)
        $stderr.write("pagescope: #{e.message} (profiling is off)\n")
      end

      def forecast? = Native.forecasts? && may_forecast?

      def hook_process
        return if @hooked

        @hooked = true
        Process.singleton_class.prepend(Forks)
        # After SIGTERM or Ctrl-C the program should end as promptly as without us.
        at_exit do
          Native.stop_time
          $!.is_a?(SignalException) ? Native.disable(false) : finish($!)
        end
      end

      def listen
        SnapshotThread.start { in_place { Native.serve_watcher(forecast?) } }
      end

      def watch_for_ractors
        return Native.stop_sites(NO_SITES_WITH_RACTORS) if Ractor.count > 1

        @ractors ||= TracePoint.new(:call) do |point|
          Native.stop_sites(NO_SITES_WITH_RACTORS)
          point.disable
        end
        @ractors.enable(target: Ractor.method(:new)) unless @ractors.enabled?
      end
    end
  end
end
