# frozen_string_literal: true

# Compiles, collects, compacts, forks, loads libraries and overflows its stack, on several threads.
RubyVM::YJIT.enable if defined?(RubyVM::YJIT.enable)
STOP = Process.clock_gettime(Process::CLOCK_MONOTONIC) + Float(ENV.fetch("SECONDS", 2))

def repeat
  Thread.new do
    round = 0
    yield(round += 1) while Process.clock_gettime(Process::CLOCK_MONOTONIC) < STOP
  end
end

def recurse(depth) = [depth, recurse(depth + 1)]

def overflow
  recurse(0)
rescue SystemStackError
  nil
end

def compile(round)
  made = Class.new
  made.class_eval("def run(n) = n.times.sum { _1 * #{round} }", "made.rb", 1)
  made.new.run(200)
end

threads = [
  repeat { |round| compile(round) },
  repeat { |round| (round % 40).zero? ? GC.compact : Array.new(5000) { "text #{_1}" } },
  repeat { overflow },
  repeat { Thread.new { Fiber.new { 300.times { Fiber.yield(_1) } }.then { _1.resume } }.join },
  repeat { sleep 0.001 }
]
%w[zlib digest/sha2 socket date etc stringio strscan].each do |name|
  require name
  Process.wait(fork { exit!(compile(1).zero? ? 1 : 0) })
  puts $?.success?
end
threads.each(&:join)
puts "done"
