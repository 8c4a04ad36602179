"""A second reader of captures, which follows doc/format.md and takes its records from that page."""
import re
import struct
from collections import defaultdict, namedtuple
from types import SimpleNamespace

import xxhash
import zstandard

from support.process import ROOT

MAGIC = bytes.fromhex("89 50 47 53 0d 0a 1a 0a")
PROCESS, END, COMMIT, NAMES, PAGES, HOLDERS, SITES, COLLECTIONS, EARLY_LEDGER, NOTICE = range(1, 11)
STACKS = 15
LIVE, GARBAGE = 1, 2
Page = namedtuple("Page", "address length heap kind slot_size first_slot runs")
Run = namedtuple("Run", "code count size")


def documented_messages():
    text = re.sub(r"//.*", "", (ROOT / "doc/format.md").read_text())
    field = r"(?:(optional|repeated) )?(\w+) (\w+) = (\d+);"
    return {name: {int(number): (label, kind, key)
                   for label, kind, key, number in re.findall(field, body)}
            for name, body in re.findall(r"message (\w+) \{(.*?)\}", text, re.DOTALL)}


MESSAGES = documented_messages()


class Cursor:
    def __init__(self, data):
        self.data, self.at = data, 0

    def __bool__(self):
        return self.at < len(self.data)

    def take(self, count):
        self.at += count
        assert self.at <= len(self.data)
        return self.data[self.at - count:self.at]

    def varint(self):
        number, shift = 0, 0
        while True:
            [byte] = self.take(1)
            number |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return number


def record(message, data):
    """Unlike a real reader, this fails on a field that doc/format.md does not describe."""
    fields, cursor = MESSAGES[message], Cursor(data)
    values = {key: [] if label == "repeated" else None if label else "" if kind == "bytes" else 0
              for label, kind, key in fields.values()}
    while cursor:
        label, kind, key = fields[cursor.varint() >> 3]
        if kind == "double":
            [value] = struct.unpack("<d", cursor.take(8))
        elif kind == "bytes":
            value = cursor.take(cursor.varint()).decode()
        elif kind in MESSAGES:
            value = record(kind, cursor.take(cursor.varint()))
        else:
            value = cursor.varint()
        if label == "repeated":
            values[key].append(value)
        else:
            values[key] = value
    return SimpleNamespace(**values)


def chunks(data):
    cursor = Cursor(data)
    checksum = xxhash.xxh32_intdigest(data[:12])
    assert cursor.take(16) in [struct.pack("<8sII", MAGIC, version, checksum) for version in (1, 2)]
    while cursor:
        header = cursor.take(24)
        kind, snapshot, stored_size, size, checksum, header_checksum = struct.unpack("<6I", header)
        stored = cursor.take(stored_size)
        assert xxhash.xxh32_intdigest(header[:20]) == header_checksum
        assert xxhash.xxh32_intdigest(stored) == checksum
        payload = zstandard.ZstdDecompressor().decompressobj().decompress(stored)
        assert len(payload) == size
        yield kind, snapshot, payload


def runs(cursor, slot_size):
    if cursor.varint() == 2:
        count = cursor.varint()
        palette = [cursor.varint() for _ in range(cursor.varint())]
        bits = 1 if len(palette) <= 2 else 2 if len(palette) <= 4 else 4
        indices = int.from_bytes(cursor.take((count * bits + 7) // 8), "little")
        for slot in range(count):
            yield Run(palette[indices >> slot * bits & (1 << bits) - 1], 1, slot_size)
    while cursor:
        yield Run(cursor.varint(), cursor.varint(), slot_size or cursor.varint())


def pages(payload):
    cursor, end = Cursor(payload), 0
    while cursor:
        gap, length, kind, slot_size, first_slot, size = (cursor.varint() for _ in range(6))
        address = (end + (gap >> 1 ^ -(gap & 1))) % 2**64
        end = address + length
        yield Page(address, length, kind >> 8, kind & 255, slot_size, first_slot,
                   list(runs(Cursor(cursor.take(size)), slot_size)))


def snapshot_of(commit, parts):
    assert commit.chunks == sum(map(len, parts.values()))
    names = [name for payload in parts[NAMES] for name in record("Names", payload).names]
    return SimpleNamespace(
        commit=commit,
        names={0: "(unknown)", **{name.id: name.text for name in names}},
        pages=[page for payload in parts[PAGES] for page in pages(payload)],
        holders=[record("Holders", payload) for payload in parts[HOLDERS]],
        sites=[record("Sites", payload) for payload in parts[SITES]])


def read(data):
    open_snapshots, snapshots = defaultdict(lambda: defaultdict(list)), []
    for kind, number, payload in chunks(data):
        if kind == COMMIT:
            snapshots.append(snapshot_of(record("Commit", payload), open_snapshots.pop(number)))
        else:
            open_snapshots[number][kind].append(payload)
    loose = open_snapshots[0]
    shared = [record("Stacks", payload) for payload in loose[STACKS]]
    for sites in (sites for snapshot in snapshots for sites in snapshot.sites):
        if sites.shared_stacks:
            sites.frames = [frame for each in shared for frame in each.frames]
            sites.stacks = [stack for each in shared for stack in each.stacks][:sites.shared_stacks]
    return SimpleNamespace(
        process=record("Process", *loose[PROCESS]), snapshots=snapshots,
        collections=[collection for payload in loose[COLLECTIONS]
                     for collection in record("Collections", payload).collections],
        early_ledgers=[record("EarlyLedger", payload) for payload in loose[EARLY_LEDGER]],
        notices=[record("Notice", payload) for payload in loose[NOTICE]])
