const sink = Ref{Any}()
recurse(n) = n < 0 ? throw(sink[]) : (sink[] = zeros(100); recurse(n + 1) + 1)

overflows() = try
    recurse(1)
catch error
    error isa StackOverflowError
end

println("caught ", count(_ -> fetch(schedule(Task(overflows, 256 * 1024))), 1:40))
