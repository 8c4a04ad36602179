# The cases of _pagescope_lookup.

function render(mark,    v, a, list, patterns, operand) {
  for (v = 1; v <= verbs; v++) list = list " " verb[v]
  print "    verbs) reply='" substr(list, 2) "' ;;"
  for (v = 1; v <= verbs; v++) {
    list = ""
    operand = runs_command(v) ? "program" : "text"
    for (a = 1; a <= arguments[v]; a++) {
      if (!is_option[v, a]) {
        operand = kind(v, a)
        continue
      }
      list = list "," names[v, a]
      if (value[v, a] == "") continue
      patterns = verb[v] ":" names[v, a]
      gsub(/,/, " | " verb[v] ":", patterns)
      print "    " patterns ") reply='" kind(v, a) wrap(choices(v, a), ".+", " ", "") "' ;;"
    }
    gsub(/,/, " ", list)
    print "    " verb[v] ":options) reply='" substr(list, 2) "' ;;"
    print "    " verb[v] ":operand) reply=" operand " ;;"
  }
}
