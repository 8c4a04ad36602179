const LARGE = ones(30_000_000)
const SMALL = [ones(1000) for _ in 1:100]
