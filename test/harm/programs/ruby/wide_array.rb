KEPT = Array.new(Integer(ARGV[0])) { |index| "s#{index}" }
p KEPT.size
