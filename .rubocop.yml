AllCops:
  TargetRubyVersion: 3.1
  NewCops: disable
  SuggestExtensions: false

Metrics:
  Enabled: false

# Test programs and examples are shaped by what they must allocate, so only Lint applies to them.
Layout:
  Exclude: ["test/**/*", "doc/**/*"]
Naming:
  Exclude: ["test/**/*", "doc/**/*"]
Security:
  Exclude: ["test/**/*", "doc/**/*"]
Style:
  Exclude: ["test/**/*", "doc/**/*"]

Layout/LineLength:
  Max: 100
Style/StringLiterals:
  EnforcedStyle: double_quotes
Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes

# mkmf is configured through globals.
Style/GlobalVars:
  Exclude: ["test/**/*", "doc/**/*", "gc/ruby/extconf.rb"]
# The gem loads no library into the program, and must reach the real streams if it replaced them.
Style/SpecialGlobalVars:
  Enabled: false
Style/GlobalStdStream:
  Enabled: false
