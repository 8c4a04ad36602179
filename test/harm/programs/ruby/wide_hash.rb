KEPT = {}
Integer(ARGV[0]).times { |index| KEPT[index] = [Object.new] }
p KEPT.size
