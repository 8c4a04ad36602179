# Runs the given program, and prints how many pages GC.compact then frees.
load ARGV.shift
before = GC.stat(:heap_eden_pages)
GC.compact
12.times { GC.start } # each collection releases only about a third of the empty pages
puts "before=#{before}", "freed=#{before - GC.stat(:heap_eden_pages)}"
