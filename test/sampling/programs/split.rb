# frozen_string_literal: true

# Spends CPU time, sleep and page faults in known shares, on as many threads as it is told to.
MODE = ARGV[0]
CLOCK = MODE == "wall" ? Process::CLOCK_MONOTONIC : Process::CLOCK_THREAD_CPUTIME_ID
KEPT = Queue.new

def now = Process.clock_gettime(CLOCK)

def spend(share)
  return KEPT << ("x" * (share * (100 << 20)).to_i) if MODE == "faults"

  finish = now + share
  2000.times { |i| i * i } while now < finish
end

def heavy = spend(0.6)
def light = spend(0.2)
def napping = sleep(0.4)

def work
  %i[heavy napping light].each do |part|
    start = now
    send(part)
    $stdout.write("#{part} #{now - start}\n")
  end
end

threads = Array.new(ARGV[1].to_i - 1) { Thread.new { work } }
work
threads.each(&:join)
