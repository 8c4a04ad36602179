# frozen_string_literal: true

# Each Row has too many instance variables for its slot, so Ruby keeps them in malloc.
require "objspace"

class Row
  NAMES = (1..90).map { |number| :"@a#{number}" }.freeze

  def initialize
    NAMES.each { |name| instance_variable_set(name, 1) }
  end
end

KEPT = Array.new(150_000) { Row.new }
puts "size=#{ObjectSpace.memsize_of_all(Row)}"
