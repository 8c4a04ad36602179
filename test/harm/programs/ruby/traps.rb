%w[CHLD USR1 USR2 URG WINCH].each { |name| trap(name) { puts "trapped #{name}" } }
sleep 0.5
puts "done"
