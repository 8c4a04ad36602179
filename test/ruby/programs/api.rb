# Calls each method of PageScope, and prints what it answers.
require "pagescope"

class Marker; end

def refusal
  yield
  "none"
rescue PageScope::Error => error
  error.message
end

def plant = Array.new(1_000) { Marker.new }

puts "at_first=#{PageScope.enabled?}"
PageScope.enable("toggled.pgs", at: :gc, sites: 1)
puts "enabled=#{PageScope.enabled?}"
MARKERS = plant
GC.start
PageScope.snapshot("toggled.pgs")
PageScope.disable
puts "disabled=#{PageScope.enabled?}"

PageScope.enable("block.pgs") { puts "in_block=#{PageScope.enabled?}" }
puts "after_block=#{PageScope.enabled?}"
begin
  PageScope.enable("raised.pgs") { raise IOError }
rescue IOError
  puts "after_raise=#{PageScope.enabled?}"
end

puts "no_folder=#{refusal { PageScope.snapshot("missing/heap.pgs") }}"
GC.disable
puts "no_gc=#{refusal { PageScope.snapshot("refused.pgs") }}"
puts "still_disabled=#{GC.enable}"

puts "path=#{PageScope.snapshot("a snapshot.pgs")}"
File.write("holders.txt", PageScope.report(by: :holder, top: 2).to_s)
File.write("report.txt", PageScope.report.to_s)
