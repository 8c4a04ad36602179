# Prints a line after each snapshot is complete. Arguments: CAPTURE.
using PageScope

PageScope.enable(ARGS[1]; at=:exit)
for count in Iterators.countfrom()
    PageScope.snapshot(ARGS[1]; holders=false)
    println(count)
end
