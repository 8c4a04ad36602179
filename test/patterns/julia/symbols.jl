# Each request's id becomes a Symbol.
key_of(text) = FIX ? hash(text) : hash(Symbol(text)) # the line
sum(id -> key_of("a-long-and-unique-identifier-of-request-$id"), 1:2_000_000)
