# Arguments: TOOL OBJECTS OUTPUT. Allocates that many objects while the tool records each one's site.
TOOL, OBJECTS, OUTPUT = ARGV

class Record
  def initialize(id) = @id = id
end

def allocate = $kept = Array.new(Integer(OBJECTS)) { |id| Record.new(id) }

def sites
  require "pagescope"
  PageScope.enable(OUTPUT, at: :exit, sites: 1, holders: false)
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
  allocate
  profile.stop
end

send(TOOL)
