# frozen_string_literal: true

# Reads the clock in a loop, 50 calls deep, and adds up the gaps in which it did not run.
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
def other_threads = Process.clock_gettime(2, :nanosecond) - Process.clock_gettime(3, :nanosecond)
def deep(depth, &block) = depth.zero? ? yield : deep(depth - 1, &block)

def spin(nanoseconds)
  start = last = now
  gaps = loops = 0
  while last - start < nanoseconds
    step = now - last
    gaps += step if step.between?(2000, 1_000_000)
    last += step
    loops += 1
  end
  [gaps, loops]
end

def measure
  deep(50) { spin(1e9.to_i) }
  before = other_threads
  gaps, loops = deep(50) { spin((Float(ARGV[1]) * 1e9).to_i) }
  puts "gaps=#{gaps}", "others=#{other_threads - before}", "loops=#{loops}"
end

case ARGV[0]
when "stackprof"
  require "stackprof"
  StackProf.run(mode: :cpu, interval: 10_000, raw: true) { measure }
when "ruby-prof"
  require "ruby-prof"
  RubyProf.profile { measure }
else
  measure
end
