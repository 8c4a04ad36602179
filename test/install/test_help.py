"""The tarball's man page and completions agree with --help, in real man, bash and zsh."""
import os
import pty
import re
import select
import subprocess

import pytest

from support.process import PAGESCOPE, ROOT, run


@pytest.fixture(scope="module")
def helps():
    commands = run(PAGESCOPE, "--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    verbs = [line.split()[0] for line in commands.splitlines()]
    assert {"run", "report", "doctor"} <= set(verbs)
    return {verb: run(PAGESCOPE, verb, "--help").stdout for verb in verbs}


def long_options(text):
    return re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)


def test_man_finds_a_page_with_every_option_and_example(unpacked, helps):
    result = run("man", "--warnings=w", "pagescope", env={
        "PATH": f"{unpacked}/bin:/usr/bin", "MANWIDTH": 200, "LANG": "C.UTF-8"})
    assert result.stderr == ""
    sections = dict(re.findall(r"^   pagescope (\w+) (.*?)(?=^ {,3}\S)", result.stdout,
                               re.MULTILINE | re.DOTALL))
    assert list(sections) == list(helps)
    for verb, text in helps.items():
        section = " ".join(sections[verb].split())
        for line in text.replace("`", "").splitlines():
            if not line.endswith(":") and not re.search("^Usage|--help", line):
                assert re.split("  +", line)[-1] in section
        assert all(option in section for option in long_options(text) if option != "--help")
    settings = (ROOT / "src/cli/launch/recording_options.cpp").read_text()
    variables = re.findall(r'"(PAGESCOPE_\w+)"', settings)
    assert variables and all(variable in result.stdout for variable in variables)


SHELLS = {
    "bash": (["bash", "--norc", "-i"], 'source "$SHARE/bash-completion/completions/pagescope"'),
    "zsh": (["zsh", "-f", "-i"], 'fpath+=("$SHARE/zsh/site-functions"); autoload compinit; '
            "compinit -u -D; zstyle ':completion:*' insert-tab false"),
}


def type_into(shell, lines, share, folder):
    """Types each line after `pagescope`, on a terminal. Returns the arguments that it then got."""
    command, setup = SHELLS[shell]
    terminal, device = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", *command], stdin=device, stdout=device, stderr=device, cwd=folder,
        env={"PATH": f"{folder}/bin:/usr/bin", "HOME": folder, "SHARE": share, "TERM": "vt100",
             "INPUTRC": "/dev/null"})

    def enter(line):
        os.write(terminal, f"{line}\n".encode())
        screen = b""
        while not (match := re.search(rb"got<(.*)>.*ready>", screen, re.DOTALL)):
            assert select.select([terminal], [], [], 30)[0], f"{line!r} gave {screen}"
            screen += os.read(terminal, 4096)
        return match[1].decode()

    try:
        enter(f"{setup}; PS1='ready''>'; pagescope() {{ echo got'<'\"$*\"'>'; }}; pagescope")
        return [enter(f"pagescope {line}") for line in lines]
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(device)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_verbs_options_and_values(shell, unpacked, helps, tmp_path):
    (tmp_path / "my heap.pgs").touch()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/some-runtime").touch(mode=0o755)
    expected = {
        "help ver\t": "help verify",
        "report my\t": "report my heap.pgs",
        "report --top my\t": "report --top my",
        "report --by hol\t": "report --by holder",
        "report --json --by=fun\t": "report --json --by=function",
        "report --max-w\t": "report --max-w",
        "export --format jul\t --bytes pin\t": "export --format julia-json --bytes pinned",
        "export --stacks h\t --table p\t": "export --stacks holders --table pages",
        "map -o my\t": "map -o my heap.pgs",
        "doctor some-run\t": "doctor some-runtime",
        "run --at pe\t --at sig\t": "run --at peak --at signal",
        "run --sites=5 -o x -- some-run\t my\t": "run --sites=5 -o x -- some-runtime my heap.pgs",
        "run --sites some-run\t": "run --sites some-runtime",
        "run -- some-runtime --no-h\t": "run -- some-runtime --no-h",
    }
    for verb, text in helps.items():
        expected[f"{verb[:-1]}\t"] = verb
        for option in long_options(text):
            if sum(other.startswith(option[:-1]) for other in set(long_options(text))) == 1:
                expected[f"{verb} {option[:-1]}\t"] = f"{verb} {option}"
    got = type_into(shell, expected, unpacked / "share", tmp_path)
    assert {line: words.rstrip("=") for line, words in zip(expected, got)} == expected
