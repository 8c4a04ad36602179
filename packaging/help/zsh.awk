# The list of verbs, and each one's specifications for _arguments.

function quoted(text) { return "'" wrap(text, "'", "'\\", "'") "'" }

function action(v, a,    takes) {
  takes = kind(v, a)
  if (takes == "words") return "(" choices(v, a) ")"
  if (takes == "files") return "_files"
  return takes == "text" ? " " : "_pagescope_" takes
}

function print_option(v, a,    spellings, count, i, suffix, rest) {
  count = split(names[v, a], spellings, ",")
  rest = "[" wrap(help[v, a], "\\[|\\]|:|\\\\", "\\", "") "]"
  if (may_have_value[v, a]) rest = "=-" rest "::N: "
  if (value[v, a] != "") rest = rest ":" value[v, a] ":" action(v, a)
  for (i = 1; i <= count; i++) {
    suffix = value[v, a] == "" ? "" : spellings[i] ~ /^--/ ? "=" : "+"
    print "      " quoted((repeats[v, a] ? "*" : "") spellings[i] suffix rest)
  }
}

function render(mark,    v, a) {
  for (v = 1; v <= verbs; v++) {
    if (mark == "VERBS") {
      print "    " quoted(verb[v] ":" summary[v])
      continue
    }
    print "    " verb[v] ") specifications=("
    for (a = 1; a <= arguments[v]; a++) {
      if (is_option[v, a]) print_option(v, a)
      else print "      " quoted((repeats[v, a] ? "*:" : ":") names[v, a] ":" action(v, a))
    }
    if (runs_command(v)) print "      '(-)*::command:_normal'"
    print "    ) ;;"
  }
}
