# frozen_string_literal: true

# Four idle workers share what their parent loaded.
PRELOADED = Array.new(200) { "x" * (1 << 20) }
reader, writer = IO.pipe
workers = Array.new(4) do
  fork do
    writer.close
    reader.read
    sleep 5 # or they would be left out, as brief helpers
  end
end
sleep 0.5
shares = [Process.pid, *workers].map { |pid| File.read("/proc/#{pid}/smaps_rollup")[/^Pss:\s+(\d+)/, 1] }
puts "pss=#{shares.sum(&:to_i) << 10}"
writer.close
Process.waitall
