"""Between them, the frozen captures use everything that doc/format.md describes."""
import re
from pathlib import Path
from types import SimpleNamespace

from format.reference_reader import MESSAGES, PAGES, chunks, pages, record
from support.process import ROOT

FORMAT = (ROOT / "doc/format.md").read_text()
PAYLOADS = {int(kind): name for kind, name in re.findall(r"^\| (\d+) \| `(\w+)` \|", FORMAT, re.M)}
CHUNKS = [chunk for path in Path(__file__).parent.glob("*.pgs")
          for chunk in chunks(path.read_bytes())]


def fields_set_in(message, values):
    for _, kind, key in MESSAGES[message].values():
        value = getattr(values, key)
        if value:
            yield f"{message}.{key}"
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, SimpleNamespace):
                yield from fields_set_in(kind, part)


def test_every_field_of_every_record_has_a_value():
    found = {field for kind, _, payload in CHUNKS if kind in PAYLOADS
             for field in fields_set_in(PAYLOADS[kind], record(PAYLOADS[kind], payload))}
    documented = {f"{message}.{key}" for message, fields in MESSAGES.items()
                  for _, _, key in fields.values()}
    assert len(documented) > 150 and sorted(documented - found) == []


def test_every_kind_of_page_is_there():
    kinds = {page.kind for kind, _, payload in CHUNKS if kind == PAGES for page in pages(payload)}
    assert kinds == set(range(8))
