# frozen_string_literal: true

# RubyGems' own require takes a lock, which the thread that `snap --attach` interrupted may have.
Kernel.require "rbconfig"
Kernel.require "pagescope/native"
Kernel.require "pagescope/lifecycle"
Kernel.require "pagescope/planted"
Kernel.require "pagescope/report"
Kernel.require "pagescope/snapshot_thread"

# Records every slot of every heap page from the collector.
module PageScope
  # A snapshot could not be taken or written. The message names the cause.
  class Error < StandardError; end

  class << self
    # Runs a full collection and writes one exact snapshot of it. An older capture at +path+ is
    # replaced, unless it is the one that enable opened: then the snapshot is added to it.
    # With +compaction+, a copy of the process also tries GC.compact. Returns +path+.
    def snapshot(path, holders: true, compaction: false)
      forecast = compaction && Lifecycle.may_forecast?
      Lifecycle.in_place { check(Native.snapshot(File.path(path), holders, forecast)) }
      path
    end

    # Writes snapshots to +path+ until disable, or for as long as the block runs. +at+ is a trigger
    # or a list of them; the other settings are holders, sites, time, interval, budget, max_size
    # and compaction.
    def enable(path, at: :gc, **settings)
      settings[:sites] = settings[:sites] ? 1000 : 0 if [true, false].include?(settings[:sites])
      Lifecycle.start({ out: File.path(path), at: Array(at).join(","), **settings.compact })
      return path unless block_given?

      begin
        yield.tap { Lifecycle.finish }
      ensure
        disable
      end
    end

    # Samples the stacks of every thread while the block runs, then takes a snapshot. Both go to
    # +path+. +mode+ is :cpu, :wall or :faults. +interval+ is a time such as "10ms", or a number of
    # faults. Returns what the block does.
    def sample_time(path, mode: :cpu, interval: nil, holders: true)
      raise ArgumentError, "sample_time needs a block" unless block_given?

      path = File.expand_path(path)
      Lifecycle.sample_time(path, mode.to_s, interval.to_s)
      begin
        process = Process.pid
        yield
      ensure
        snapshot(path, holders:) if process == Process.pid
      end
    end

    def enabled? = Native.enabled?

    def disable = Lifecycle.stop

    # Takes a snapshot now, or reads `capture`. The result prints as its report. Besides those of
    # `snapshot`, it takes the options of `pagescope report`, as in `report(by: :holder, top: 5)`.
    def report(capture = nil, **options)
      view = options.slice(*Report::VIEW)
      return Report.new(capture, options) if capture

      Report.of_snapshot(view) { |path| snapshot(path, **options.except(*Report::VIEW)) }
    end

    def check(failure) # :nodoc:
      raise Error, failure if failure
    end
  end

  check(Native.setup(nil, GC::INTERNAL_CONSTANTS.fetch(:HEAP_PAGE_SIZE),
                     *RbConfig::CONFIG.values_at("rubylibdir", "bindir"),
                     (GC.method(:compact) if GC.respond_to?(:compact))))
  check(Native.learn(*%i[keys alive?].map { Thread.instance_method(_1) }, *Planted.procs))
  Lifecycle.start_from_environment
end
