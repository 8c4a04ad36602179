require "active_record"
ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: ":memory:")
ActiveRecord::Base.connection
Process.singleton_class.prepend(Module.new { def _fork = super.tap { warn "forked" } })
sleep 1.5
