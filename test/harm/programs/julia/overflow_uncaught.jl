redirect_stderr(devnull)  # how deep it got varies
grow(text) = grow(string(length(text))) * "x"
grow("a")
