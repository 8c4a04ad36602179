# A few workers, a bounded Channel, and views that are dropped.
const JOBS = Channel{Matrix{Float64}}(8)
workers = [@async sum(job -> sum(view(job, :, 1)), JOBS; init=0.0) for _ in 1:4]
foreach(_ -> put!(JOBS, rand(400, 400)), 1:1500)
close(JOBS)
println(sum(fetch, workers))
