"""Writes captures byte by byte, including those that the recorder never would."""
import struct

import xxhash
import zstandard


def checksummed(data):
    return data + struct.pack("<I", xxhash.xxh32_intdigest(data))


def chunk(kind, snapshot, payload, stored_size=None):
    stored = zstandard.compress(payload, 1)
    return checksummed(struct.pack("<5I", kind, snapshot, stored_size or len(stored), len(payload),
                                   xxhash.xxh32_intdigest(stored))) + stored


def varints(*numbers):
    data = bytearray()
    for number in numbers:
        while number >= 128:
            data.append(number & 127 | 128)
            number >>= 7
        data.append(number)
    return bytes(data)


def field(number, value):
    if isinstance(value, int):
        return varints(number << 3, value)
    return varints(number << 3 | 2, len(value)) + value


def page(length, kind, slot_size, *slots, gap=0):
    encoded = varints(*slots)
    return varints(gap << 1 ^ gap >> 63, length, kind, slot_size, 0, len(encoded)) + encoded


def snapshot(*chunks, commit=b""):
    """The chunks have the snapshot number 1."""
    return b"".join(chunks) + chunk(3, 1, field(1, len(chunks)) + commit)


def capture(*parts):
    start = checksummed(b"\x89PGS\r\n\x1a\n\1\0\0\0") + chunk(1, 0, field(1, b"julia"))
    return start + b"".join(parts) + chunk(2, 0, b"")
