# Parses TOML and sorts what it finds, under Profile. It writes the samples that each function is in.
using Profile, TOML

const TEXT = join(("[row$i]\nname = \"n$(hash(i))\"\nsizes = [$(join(1:40, ", "))]\n" for i in 1:2000))

function work(rounds)
    for _ in 1:rounds
        rows = collect(values(TOML.parse(TEXT)))
        sort!([sqrt(size * hash(row["name"]) / 3) for row in rows for size in row["sizes"]::Vector{Int}];
              alg=MergeSort)
    end
end

work(1)
Profile.init(n=10^7, delay=0.004)
@profile work(150)
data, frames = Profile.retrieve()
counts = Dict{Symbol,Int}()
seen = Set{Symbol}()
for address in Profile.strip_meta(data)
    address == 0 || foreach(frame -> frame.from_c || push!(seen, frame.func), frames[address])
    address == 0 || continue
    :work in seen && foreach(name -> counts[name] = get(counts, name, 0) + 1, seen)
    empty!(seen)
end
foreach(((name, count),) -> println(name, "\t", count), counts)
