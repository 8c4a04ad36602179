# frozen_string_literal: true

# Every request compiles its template again, into a method of its own.
module Views; end

BODY = (1..200).map { |number| "out << row[#{number}].to_s" }.join("\n")
6000.times { |number| Views.class_eval("def t#{number}(out, row)\n#{BODY}\nend", __FILE__, __LINE__) }
