puts Array.new(1000, &:to_s).sum(&:size)
