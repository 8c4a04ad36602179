# frozen_string_literal: true

# Loaded before a case. With FIX=1, the case does what the report advises.
FIX = ENV["FIX"] == "1"
at_exit do
  GC.start
  puts "rss=#{Integer(File.read('/proc/self/statm').split[1]) << 12}"
end
