# The man page's section on each verb.

function roff(text) {
  text = wrap(text, "[-\\\\]", "\\", "")
  gsub(/'/, "\\(aq", text)
  gsub(/~/, "\\(ti", text)
  while (sub(/`/, "\\fB", text)) sub(/`/, "\\fR", text)
  return text
}

function heading(v, a,    text) {
  if (!is_option[v, a]) return "\\fI" roff(names[v, a]) "\\fR"
  text = "\\fB" roff(names[v, a]) "\\fR"
  gsub(/,/, ", ", text)
  if (may_have_value[v, a]) return text "[=\\fIN\\fR]"
  return value[v, a] == "" ? text : text " \\fI" roff(value[v, a]) "\\fR"
}

function render(mark,    v, a) {
  for (v = 1; v <= verbs; v++) {
    print ".SS " roff(usage[v])
    print roff(summary[v]) "."
    for (a = 1; a <= arguments[v]; a++) {
      if (names[v, a] == "-h,--help") continue
      print ".TP\n" heading(v, a) "\n\\&" roff(help[v, a]) "."
      if (is_option[v, a] && is_required[v, a]) print "Required."
      if (is_option[v, a] && repeats[v, a]) print "May be repeated."
    }
    printf ".PP\n.EX\n%s.EE\n", roff(examples[v])
  }
}
