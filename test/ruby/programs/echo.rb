#!/usr/bin/env ruby
# Shows what a program is given, and ends with a status of its own.
class Marker; end
MARKERS = Array.new(1_000) { Marker.new }

p ARGV, $PROGRAM_NAME, $stdin.read
warn "the program's own warning"
exit 3
