TYPED = Array.new(Integer(ARGV[0])) { |index| Object.const_set("T#{index}", Class.new).new }
KEPT = Array.new(3_000_000) { |index| "s#{index}" }
