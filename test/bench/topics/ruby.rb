# Arguments: TOOL OBJECTS OUTPUT. Prints how many milliseconds the tool takes.
require_relative "timed_orders"
TOOL, OBJECTS, OUTPUT = ARGV

def allocate = milliseconds { $kept = Array.new(Integer(OBJECTS)) { |i| Order.new(i) } }

def settle
  allocate
  2.times { GC.start }
end

def snapshot
  require "pagescope"
  settle
  # In turns, so that a busy machine slows both alike.
  rounds = Array.new(5) do
    [milliseconds { GC.start }, milliseconds { PageScope.snapshot(OUTPUT, holders: false) }]
  end
  rounds.map(&:last).min - rounds.map(&:first).min
end

def dump_all
  require "objspace"
  settle
  milliseconds { File.open(OUTPUT, "w") { |file| ObjectSpace.dump_all(output: file) } }
end

def sites
  require "pagescope"
  PageScope.enable(OUTPUT, at: :exit, sites: 1)
  allocate
end

def trace_object_allocations
  require "objspace"
  ObjectSpace.trace_object_allocations { allocate }
end

def ruby_prof
  require "ruby-prof"
  profile = RubyProf::Profile.new(measure_mode: RubyProf::ALLOCATIONS, track_allocations: true)
  profile.start
  allocate.tap { profile.stop }
end

puts send(TOOL)
