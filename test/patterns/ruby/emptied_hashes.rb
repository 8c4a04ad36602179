# frozen_string_literal: true

# A Hash keeps its largest table after its entries are shifted out.
INDEXES = Array.new(8) do
  index = {}
  1_000_000.times { |id| index[id] = id } # the line
  index.shift while index.size > 100
  FIX ? index.rehash : index
end
