const gate = Base.Event()
descend(depth) = depth == 0 ? (wait(gate); 0) : length(string(depth) * string(descend(depth - 1)))
const waiting = [@async descend(1000) for _ in 1:500]
yield()
const KEPT = [string(i) for i in 1:3_000_000]
