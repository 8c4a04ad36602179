# frozen_string_literal: true

module PageScope
  # Runs GC.compact in a forked child, to see what it would free and what blocks it.
  module Forecast
    SECONDS = 120

    class << self
      # Returns the child's record, as hexadecimal text.
      def make
        raise Error, "this Ruby cannot compact its heap" unless GC.respond_to?(:compact)

        IO.pipe do |reader, writer|
          pid = fork_unprofiled { try_compacting(writer) }
          writer.close
          record = reader.binmode.read if IO.select([reader], nil, nil, SECONDS)
          Process.kill(:KILL, pid) unless record
          Process::Status.wait(pid) # unlike Process.wait, it leaves $? alone
          raise Error, "the child that tried GC.compact did not finish" if record.to_s.empty?

          record.unpack1("H*")
        end
      rescue SystemCallError => e
        raise Error, "cannot fork to try GC.compact: #{e.message}"
      end

      def forking? = @forking

      private

      def fork_unprofiled(&work)
        @forking = true
        Process.fork(&work)
      ensure
        @forking = false
      end

      def try_compacting(writer)
        [STDOUT, STDERR].each { |stream| stream.reopen(File::NULL) } # finalizers run here too
        Native.disable
        GC.auto_compact = false
        GC.start
        Native.start_forecast
        GC.compact
        GC.start
        Native.write_forecast(writer.fileno)
      ensure
        exit!(0)
      end
    end
  end
end
