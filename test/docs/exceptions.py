"""The commands in the manual that these tests do not run, each with the reason."""

INSTALLS = "it changes the system; test/install does the like in a folder of its own"
HAS_PLACEHOLDER = "it needs the reader's own path; test/install runs it with a real one"
HAS_SERVER = "it needs a server; test/holders finds these leaks in Redmine and Tomcat"

NOT_RUN = {
    "make test": "it runs these tests",
    "make test-all": "it runs these tests",
    "make lint": "CI runs it before the tests",
    "make bench": "it takes over an hour",
    "make bench ONLY=topic": "it measures speed, which no test does",
    "make fuzz": "it takes half an hour",
    "make fuzz-capture": "it takes 10 minutes",
    "make dist": "test/install checks the packages that it makes",
    "make -n": "test/scripts runs it",
    "make compile_commands.json": "test/scripts runs it",
    "make install": INSTALLS,
    "make install PREFIX=~/.local": INSTALLS,
    "make uninstall": INSTALLS,
    "make uninstall PREFIX=~/.local": INSTALLS,
    "sudo apt install ./pagescope_0.1.0_amd64.deb": "it needs root, and changes the system",
    "sudo apt remove pagescope": "it needs root, and changes the system",
    "tar -xf pagescope-0.1.0-linux-x86_64.tar.gz": "test/install unpacks the tarball",
    "source PREFIX/share/bash-completion/completions/pagescope": HAS_PLACEHOLDER,
    "fpath+=(PREFIX/share/zsh/site-functions)": HAS_PLACEHOLDER,
    'Pkg.add(url="file:///path/to/pagescope", subdir="gc/julia/PageScope")': HAS_PLACEHOLDER,
    'Pkg.develop(path="/usr/local/share/pagescope/julia/PageScope")': "it needs an installation",
    "java -agentpath:": "it is only the start of a command that the Java page runs",
    "make JULIA=path": "it would replace the fork that other tests are using",
    "pagescope run --at signal -- bundle exec puma": "it needs an application; test/ruby runs Puma",
    "pagescope run --sites --at signal -- bundle exec puma": HAS_SERVER,
    "pagescope run --sites --at signal -- catalina.sh run": HAS_SERVER,
    "pagescope snap $SERVER_PID -o early.pgs": HAS_SERVER,
    "pagescope snap $SERVER_PID -o late.pgs": HAS_SERVER,
    "pagescope diff early.pgs late.pgs --top 3": HAS_SERVER,
    "pagescope report late.pgs --by retained --top 2": HAS_SERVER,
    "pagescope map late.pgs -o late.html": HAS_SERVER,
    "kill -CONT PID": "it is for a JVM that was stopped, as in test/java",
    "jcmd PID VM.version": "it is for a JVM whose flags cannot be read",
    "jcmd PID GC.class_histogram": "test/java compares its counts with ours",
    "jcmd GC.heap_dump": "it names a peer that `make bench` runs",
}
