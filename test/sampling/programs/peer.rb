# frozen_string_literal: true

# Documents a part of Ruby's own library with RDoc, under stackprof if it is given a file for that.
require "json"
require "rdoc/rdoc"

def document
  sources = Dir["#{RbConfig::CONFIG["rubylibdir"]}/{net,optparse,uri}{,/*}.rb"]
  RDoc::RDoc.new.document(["--quiet", "--force-output", "--op", "html", *sources])
end

if ARGV.empty?
  document
else
  require "stackprof"
  profile = StackProf.run(mode: :cpu, interval: Integer(ARGV[1])) { document }
  File.write(ARGV[0], JSON.dump(profile[:frames].values.map { _1.values_at(:name, :samples) }))
end
