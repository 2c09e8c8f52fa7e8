"""Decompress and decode a text file."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self
from zipfile import BadZipFile

import chardet

from tenfold._utils.files import GIB
from tenfold._utils.text import format_quoted
from tenfold.data._dataset import DEFAULT_MAX_GIB
from tenfold.data._raw_table import RawColumn, check_table_size
from tenfold.data._value_parsing import get_canonical_key
from tenfold.exceptions import TenfoldError, prefix_errors

COMPRESSION_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_BLOCK_SIZE = 1 << 16
# In double-byte encodings, the byte after a non-ASCII byte can look like an ASCII letter.
_ENCODING_DEPENDENT_TEXT = re.compile(r"(?:[^\x00-\x7f][@-~]?)+")


@dataclass(frozen=True)
class TextFile:
    """A text file with a known encoding.

    Attributes
    ----------
    size : The number of bytes after decompression.
    has_quotes : Whether the file contains a double quote.
    is_encoding_guessed : Whether `encoding` is a detected legacy encoding, which can be wrong.
    """

    path: Path
    encoding: str
    size: int
    has_quotes: bool
    is_encoding_guessed: bool

    @classmethod
    def from_path(
        cls, path: Path, max_gib: float = DEFAULT_MAX_GIB, encoding: str | None = None
    ) -> Self:
        """Check the file's size, and detect its encoding if `encoding` is None."""
        size, has_quotes, non_ascii_offset = _scan_file(path, max_gib)
        codec = codecs.lookup(encoding or _detect_encoding(path, non_ascii_offset or 0)).name
        if codec in ("ascii", "utf-8"):
            codec = "utf-8-sig"  # Also removes a byte-order mark.
        is_guessed = encoding is None and not codec.startswith("utf")
        file = cls(path, codec, size, has_quotes, is_guessed)
        with file.open() as stream:
            if "\0" in (head := stream.read(_BLOCK_SIZE)):
                raise TenfoldError(
                    "the file is not text, since it has NUL characters; "
                    "remove them, or set encoding if it is UTF-16 or UTF-32"
                )
            if not head.strip() and not any(map(str.strip, stream)):
                raise TenfoldError("the file is empty")
        return file

    @property
    def notes(self) -> list[str]:
        if not self.is_encoding_guessed:
            return []
        return [
            f"The file was read as {self.encoding}; "
            "if its text looks wrong, set encoding or save it as UTF-8."
        ]

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        """Open the file as text, with universal newlines."""
        with self.open_bytes() as stream:
            yield io.TextIOWrapper(stream, self.encoding)

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """Open the decompressed bytes for a caller that decodes them with `encoding`."""
        try:
            with open_decompressed(self.path) as stream:
                yield stream
        except UnicodeError:
            raise TenfoldError(
                f"the file is not valid {self.encoding.removesuffix('-sig')} throughout; "
                "set encoding or save it as UTF-8"
            ) from None

    def read_text(self) -> str:
        with self.open() as stream:
            return stream.read()

    def check_matrix_size(self, column_count: int, max_gib: float) -> None:
        """Raise an error if the table is within `max_gib` as text, but not as float64 values."""
        if 8 * self.size <= max_gib * GIB:
            return
        with self.open() as stream:
            blocks = iter(lambda: stream.read(_BLOCK_SIZE), "")
            line_count = sum(block.count("\n") for block in blocks)
        check_table_size(8 * line_count * column_count, max_gib)

    def check_labels_unambiguous(self, columns: Iterable[RawColumn]) -> None:
        """Raise an error if two labels would be merged only because of the guessed encoding.

        Labels that differ by case are merged later. Under a wrong encoding, the bytes of two
        unrelated labels can look like the upper and lower case of one.
        """
        if not self.is_encoding_guessed:
            return
        for column in columns:
            if column.declared:
                continue
            labels_by_key: dict[tuple[str | float, str], str] = {}
            for label in column.level_names:
                key = (get_canonical_key(label), _ENCODING_DEPENDENT_TEXT.sub("\0", label))
                other_label = labels_by_key.setdefault(key, label)
                if other_label != label:
                    raise TenfoldError(
                        f"in the column '{column.name}', {format_quoted([other_label, label])} "
                        f"are one label if the file's encoding is {self.encoding}, which is a "
                        "guess; set encoding or save the file as UTF-8"
                    )


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """Return the text of a file, with universal newlines."""
    with prefix_errors(path):
        return TextFile.from_path(Path(path), encoding=encoding).read_text()


def get_format_suffix(path: Path) -> str:
    """Return the lowercase suffix of the format, ignoring a compression suffix.

    >>> get_format_suffix(Path("table.CSV.gz"))
    '.csv'
    """
    return strip_compression_suffix(path).suffix.lower()


def strip_compression_suffix(path: Path) -> Path:
    """Return `path` without a final suffix such as .gz."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSION_OPENERS else path


@contextmanager
def translate_read_errors() -> Iterator[None]:
    """Convert file system and decompression errors to `TenfoldError`."""
    try:
        yield
    except FileNotFoundError:
        raise TenfoldError("there is no such file") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise TenfoldError(f"the file cannot be read: {cause}") from error


@contextmanager
def translate_parser_errors(format_name: str) -> Iterator[None]:
    """Convert a library's errors to `TenfoldError`. A damaged file can cause any exception type."""
    try:
        with translate_read_errors():
            yield
    except TenfoldError, ImportError:
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise TenfoldError(f"the file cannot be read as {format_name}: {cause}") from error


def iterate_blocks(stream: IO[bytes], max_gib: float) -> Iterator[bytes]:
    """Yield the bytes of `stream`, and raise an error as soon as they exceed `max_gib`."""
    size = 0
    while block := stream.read(_BLOCK_SIZE):
        size += len(block)
        check_table_size(size, max_gib)
        yield block


@contextmanager
def open_decompressed(path: Path) -> Iterator[IO[bytes]]:
    """Open the file's bytes, decompressed according to its suffix."""
    open_file = COMPRESSION_OPENERS.get(path.suffix.lower(), open)
    with translate_read_errors(), open_file(path, "rb") as stream:
        yield stream


def _scan_file(path: Path, max_gib: float) -> tuple[int, bool, int | None]:
    """Return the decompressed size, `has_quotes`, and the offset of the first non-ASCII block."""
    size, has_quotes, non_ascii_offset = 0, False, None
    with open_decompressed(path) as stream:
        check_table_size(path.stat().st_size, max_gib)
        for block in iterate_blocks(stream, max_gib):
            if non_ascii_offset is None and not block.isascii():
                non_ascii_offset = size
            has_quotes = has_quotes or b'"' in block
            size += len(block)
    return size, has_quotes, non_ascii_offset


def _detect_encoding(path: Path, non_ascii_offset: int) -> str:
    # chardet's default window would end before an accented letter that comes late in the file.
    max_bytes = non_ascii_offset + chardet.DEFAULT_MAX_BYTES
    with open_decompressed(path) as stream:
        encoding = chardet.detect(
            stream.read(max_bytes + 1),  # The extra byte tells chardet that the input continues.
            max_bytes=max_bytes,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            prefer_superset=False,  # True would report ASCII as cp1252.
            compat_names=False,
        )["encoding"]
    if encoding is None:
        raise TenfoldError("the file is not text in a known encoding; set encoding if it is text")
    return encoding
