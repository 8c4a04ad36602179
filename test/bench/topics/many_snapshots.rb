# Arguments: SNAPSHOTS OUTPUT. Snapshots of an idle heap.
require "pagescope"

count, output = ARGV
PageScope.enable(output, at: "every=1h")
Integer(count).times { PageScope.snapshot(output, holders: false) }
PageScope.disable
