KEPT = Array.new(100_000) { "x" * 30 }
Process::GID.change_privilege(65_534)
Process::UID.change_privilege(65_534)
puts "dropped"
