println(sum(length, [string(i) for i in 1:1000]))
