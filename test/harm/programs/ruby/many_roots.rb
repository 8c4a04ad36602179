module Roots; end
Integer(ARGV[0]).times { |index| Roots.const_set("R#{index}", Object.new) }
KEPT = Array.new(2_000_000) { |index| "s#{index}" }
