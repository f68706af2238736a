"""Usage: bad_elf.py FILE KIND. Overwrites a file, in place, with a malformed shared library."""
import struct
import sys

LOAD, STRTAB, NOTE, DYNSYM, COMPRESSED = 1, 3, 7, 11, 0x800
SEGMENT_AT, SECTIONS_AT, SYMBOLS_AT, NAMES_AT = 64, 128, 4096, 4 << 20
SYMBOL = struct.pack("<IBBHQQ", 1, 0, 0, 1, 0, 0)
GIB = 1 << 30


def section(kind, offset, size, link=0, flags=0):
    return struct.pack("<IIQQQQIIQQ", 0, kind, flags, 0, offset, size, link, 0, 1, 0)


def library(symbols=1, symbol_bytes=None, name=b"f", name_flags=0, name_bytes=None, note_bytes=0,
            sections=4, first_section_size=0, segments=1):
    header = b"\x7fELF\2\1\1".ljust(16, b"\0") + struct.pack(
        "<HHIQQQIHHHHHH", 3, 62, 1, 0, SEGMENT_AT, SECTIONS_AT, 0, 64, 56, segments, 64,
        sections, 0)
    return {
        0: header,
        SEGMENT_AT: struct.pack("<IIQQQQQQ", LOAD, 5, 0, 0, 0, 4096, 4096, 4096),
        SECTIONS_AT: section(0, 0, first_section_size)
        + section(DYNSYM, SYMBOLS_AT, symbol_bytes or symbols * len(SYMBOL), link=2)
        + section(STRTAB, NAMES_AT, name_bytes or len(name) + 2, flags=name_flags)
        + section(NOTE, 2 * NAMES_AT, note_bytes),
        SYMBOLS_AT: SYMBOL * symbols,
        NAMES_AT: b"\0" + name + b"\0",
    }


KINDS = {
    "archive": lambda: {0: b"!<arch>\n"},
    "sections": lambda: library(sections=0, first_section_size=GIB // 2),
    "segments": lambda: library(segments=0xfffe),
    "compressed": lambda: library(name_flags=COMPRESSED),
    "symbols": lambda: library(symbol_bytes=len(SYMBOL) * GIB),
    "strings": lambda: library(name_bytes=32 * GIB),
    "note": lambda: library(note_bytes=32 * GIB),
    "names": lambda: library(symbols=100000, name=b"f" * 4000),
}

with open(sys.argv[1], "r+b") as file:
    file.truncate(0)
    for offset, data in KINDS[sys.argv[2]]().items():
        file.seek(offset)
        file.write(data)
    # The rest is a hole, which takes no disk.
    file.truncate(64 * GIB)
