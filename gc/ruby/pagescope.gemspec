# frozen_string_literal: true

# Build it from the project's root: gem build gc/ruby/pagescope.gemspec
Gem::Specification.new do |spec|
  spec.name = "pagescope"
  spec.version = File.read("Make.inc")[/^VERSION := (\S+)/, 1]
  spec.summary = "Says which objects pin the pages of Ruby's heap, and who holds them"
  spec.authors = ["The pagescope authors"]
  spec.license = "MIT"
  spec.required_ruby_version = ">= 3.1"
  spec.files = Dir["LICENSE", "gc/{adapter.map,page_profiler.h}", "gc/ruby/**/*.rb",
                   "{gc/ruby,gc/recorder,gc/malloc,src/base,src/format}/**/*.{h,cpp}"]
  spec.require_paths = ["gc/ruby/lib"]
  spec.extensions = ["gc/ruby/extconf.rb"]
end
