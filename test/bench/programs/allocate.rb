# Arguments: OBJECTS [floor]. For each line it reads, allocates that many objects.
# `floor` turns on Ruby's own allocation hook, with a function that does nothing.
OBJECTS = Integer(ARGV[0])

class Record
  def initialize(id) = @id = id
end

def add_empty_hook
  require "fiddle"
  pointer = Fiddle::TYPE_VOIDP
  new_object = 0x100000 # RUBY_INTERNAL_EVENT_NEWOBJ
  Fiddle::Function.new(Fiddle::Handle["rb_add_event_hook"], [pointer, Fiddle::TYPE_INT, pointer],
                       Fiddle::TYPE_VOID, need_gvl: true)
                  .call(Fiddle::Handle["abs"], new_object, 0)
end

add_empty_hook if ARGV.include?("floor")
$stdout.sync = true
puts "done"
$stdin.each_line do
  OBJECTS.times { |id| Record.new(id) }
  puts "done"
end
