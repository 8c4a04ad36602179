# The file is flushed only at exit.
def save = File.open("row.csv", "w").puts("one row")
save
