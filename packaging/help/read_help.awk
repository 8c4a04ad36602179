# Reads each verb's --help, which follows a line "=== VERB". Then copies the template, with
# @VERSION@ filled in, and calls the renderer's render(MARK) for each line "@MARK@".
#
# For v in 1..verbs: verb[v], summary[v], usage[v], examples[v], and for a in 1..arguments[v]:
# names[v, a] ("-o,--output", or "FILE"), value[v, a], help[v, a], and the flags below.

function read_argument(line,    a, words, count, i) {
  a = ++arguments[verbs]
  if (match(line, /  +/)) {
    help[verbs, a] = substr(line, RSTART + RLENGTH)
    line = substr(line, 1, RSTART - 1)
  }
  count = split(line, words, " ")
  may_have_value[verbs, a] = sub(/\[=[A-Z]+\]$/, "", words[1])
  names[verbs, a] = words[1]
  is_option[verbs, a] = words[1] ~ /^-/
  for (i = 2; i <= count; i++) {
    if (words[i] == "...") repeats[verbs, a] = 1
    else if (words[i] == "REQUIRED") is_required[verbs, a] = 1
    else value[verbs, a] = words[i]
  }
}

# What an argument takes: "files", "commands", "pids", "words" (see choices) or "text".
function kind(v, a,    placeholder) {
  placeholder = is_option[v, a] ? value[v, a] : names[v, a]
  if (placeholder == "PID") return "pids"
  if (placeholder == "RUNTIME") return "commands"
  if (!is_option[v, a] || placeholder ~ /^(FILE|OUT)$/) return "files"
  return choices(v, a) == "" ? "text" : "words"
}

# "a b c" if the help is a list such as "For csv: a (the default), b or c".
function choices(v, a,    text) {
  text = help[v, a]
  gsub(/ \([^)]*\)/, "", text)
  sub(/^.*: /, "", text)
  if (text !~ /^[a-z][^ ,]*((, | or )[a-z][^ ,]*)+$/) return ""
  gsub(/, | or /, " ", text)
  return text
}

function runs_command(v) { return usage[v] ~ / -- COMMAND/ }

# Puts `before` and `after` around each match. In gsub, backslashes differ from one awk to the next.
function wrap(text, pattern, before, after,    done) {
  done = ""
  while (match(text, pattern)) {
    done = done substr(text, 1, RSTART - 1) before substr(text, RSTART, RLENGTH) after
    text = substr(text, RSTART + RLENGTH)
  }
  return done text
}

NR != FNR && /^@[A-Z]+@$/ { render(substr($0, 2, length($0) - 2)); next }
NR != FNR { gsub(/@VERSION@/, version); print; next }

/^=== / { verb[++verbs] = $2; getline summary[verbs]; section = ""; next }
!verbs || /^$/ { next }
/^Usage: / { usage[verbs] = substr($0, 8); next }
/^[A-Z][a-z]+:$/ { section = $0; next }
section == "Examples:" { examples[verbs] = examples[verbs] substr($0, 3) "\n"; next }
/^  [^ ]/ { read_argument(substr($0, 3)); next }
# The help of a long name is on a line of its own.
{ sub(/^ +/, ""); help[verbs, arguments[verbs]] = $0 }
