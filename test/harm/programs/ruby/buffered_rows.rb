# Its rows wait in a buffer, which a forked child would write again.
Thread.new do
  File.open("rows.csv", "w") do |file|
    5.times do |index|
      file.puts "row #{index}"
      sleep 0.2
    end
  end
end.join
puts File.readlines("rows.csv").size
