# frozen_string_literal: true

# Every render compiles its template to a new method, which is never removed.
SOURCE = (1..60).map { |i| "out << \"<td class='c#{i}'>\" << row[#{i}].to_s.upcase" }.join("\n")
module Views; end
PAGE = Object.new.extend(Views)

def render(id, row)
  name = FIX ? "inline" : "inline_#{id}"
  code = "def #{name}(row); out = +''; #{SOURCE}; end"
  Views.module_eval(code) unless Views.method_defined?(name) # the line
  PAGE.send(name, row)
end

8000.times { |id| render(id, [id] * 61) }
