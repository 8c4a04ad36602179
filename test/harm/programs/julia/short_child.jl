# Both children end within seconds, as the process of Pkg.test() may.
run(`$(Base.julia_cmd()) -e "const MEMO = ones(100_000_000)"`)
run(`$(Base.julia_cmd()) -e "1 + 1"`)
