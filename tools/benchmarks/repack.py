"""Saves an edge list in the forms that people keep large graphs in.

Usage: repack.py FORM SOURCE TARGET. FORM is gzip, for one stream; parquet, as pyarrow writes it by
default; or parts:N or gzip-parts:N, for a folder of so many files.
"""

import gzip
import struct
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LEVEL = 6
BLOCK_BYTES = 16 << 20


def write_gzip(text: bytes, target: Path) -> None:
    """One member, whose blocks are made on all cores as pigz makes them."""

    def deflate(start: int) -> bytes:
        packer = zlib.compressobj(LEVEL, wbits=-zlib.MAX_WBITS)
        is_last = start + BLOCK_BYTES >= len(text)
        block = packer.compress(memoryview(text)[start : start + BLOCK_BYTES])
        return block + packer.flush(zlib.Z_FINISH if is_last else zlib.Z_SYNC_FLUSH)

    with target.open("wb") as out, ThreadPoolExecutor() as pool:
        out.write(gzip.compress(b"")[:10])
        out.writelines(pool.map(deflate, range(0, len(text), BLOCK_BYTES)))
        out.write(struct.pack("<II", zlib.crc32(text), len(text) % 2**32))


def write_parts(text: bytes, target: Path, count: int, packed: bool) -> None:
    cuts = [text.rfind(b"\n", 0, i * len(text) // count) + 1 for i in range(count + 1)]

    def write(i: int) -> None:
        part = text[cuts[i] : cuts[i + 1]]
        name = f"part-{i:05}.txt" + (".gz" if packed else "")
        (target / name).write_bytes(gzip.compress(part, LEVEL) if packed else part)

    target.mkdir()
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, range(count)))


def write_parquet(source: Path, target: Path) -> None:
    from pyarrow import csv, parquet

    names = csv.ReadOptions(column_names=["source", "target"])
    parquet.write_table(csv.read_csv(source, names, csv.ParseOptions(delimiter="\t")), target)


def main() -> None:
    form, _, count = sys.argv[1].partition(":")
    source, target = map(Path, sys.argv[2:])
    if form == "parquet":
        write_parquet(source, target)
    elif form == "gzip":
        write_gzip(source.read_bytes(), target)
    else:
        write_parts(source.read_bytes(), target, int(count), packed=form == "gzip-parts")


if __name__ == "__main__":
    main()
