# A repeating Timer keeps its callback until it is closed.
function watch()
    history = ones(20_000) # the line
    timer = Timer(_ -> sum(history), 60; interval=60)
    FIX && close(timer)
    yield()
end
foreach(_ -> watch(), 1:2000)
