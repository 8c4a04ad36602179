# Each short tail shares, and so keeps, the whole of its megabyte.
TRAILERS = []
240.times do
  body = "x" * 1_000_000
  TRAILERS << body[-2000..]
end
