# frozen_string_literal: true

# `pagescope run` has every Ruby of its command require this, so it must parse in any version.
begin
  unless RUBY_ENGINE == "ruby" && (RUBY_VERSION.split(".").map(&:to_i) <=> [3, 1]) >= 0
    raise LoadError, "#{RUBY_ENGINE} #{RUBY_VERSION} is not supported; use CRuby 3.1 to 4.0"
  end

  require "pagescope"
rescue ScriptError, StandardError => e
  $stderr.write("pagescope: #{e.message} (profiling is off)\n")
end
