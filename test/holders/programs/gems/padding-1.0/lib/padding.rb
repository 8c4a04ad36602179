# Stands for an installed gem.
module Padding
  def self.of(size) = " " * size
end
