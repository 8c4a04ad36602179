def serve
  seen = []
  loop do
    200.times { seen << ("x" * 500) }
    Array.new(200) { Object.new }
    sleep 0.0005
  end
end
serve
