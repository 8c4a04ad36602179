"""The lint that keeps each folder to the headers that it may include."""
import pytest

from support.process import ROOT, run


@pytest.mark.parametrize("name, line, complaint", [
    ("gc/julia/a.cpp", '#include "recorder/ledger.h"', None),
    ("src/cli/jvm/a.cpp", "#include <uv.h>", None),
    ("test/a.cpp", '#include "julia/layout.h"', None),
    ("gc/julia/a.cpp", '#include "ruby/vm.h"', "gc/julia may not include ruby/vm.h"),
    ("gc/recorder/a.h", '# include "capture/capture.h"', "gc/recorder may not include"),
    ("src/format/a.h", "#include <fmt/core.h>", "src/format may not include fmt/core.h"),
    ("src/analysis/a.h", '#include "format/../report/json.h"', "may not include"),
    ("src/cli/a.cpp", "#include <llvm/Object/Binary.h>", "may not include llvm/"),
    ("gc/lua/a.cpp", "", "list gc/lua"),
    ("src/format/a.h", '#include "page_profiler.h"', "src/format may not include"),
    ("src/analysis/pages/a.h", '#include "capture/capture.h"', "src/analysis may not include"),
    ("src/html/a.h", '#include "query/reports.h"', "src/html may not include"),
    ("src/report/a.h", '#include "runtimes/profile.h"', None),
    ("src/cli/a.h", '#include "runtimes/julia/julia_json.h"', "src/cli may not include"),
    ("src/runtimes/lua/a.h", '#include "lua/shared/traits.h"', None),
    ("src/runtimes/lua/a.h", '#include "runtimes/julia/julia_json.h"', "may not include"),
])
def test_an_include_against_the_flow_is_named(tmp_path, name, line, complaint):
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text(line + "\n")
    result = run(ROOT / "scripts/check-includes", name, cwd=tmp_path, status=int(bool(complaint)))
    assert complaint in result.stderr if complaint else not result.stderr
