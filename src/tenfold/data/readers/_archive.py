"""Unpack a zip archive's table, or a compressed binary file, to a temporary directory."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZipFile, ZipInfo

from tenfold._utils.text import format_quoted
from tenfold.data._raw_table import check_table_size, select_index
from tenfold.data.readers._names_file import NAMES_SUFFIXES
from tenfold.data.readers._text_file import (
    get_format_suffix,
    iterate_blocks,
    open_decompressed,
    translate_parser_errors,
)
from tenfold.exceptions import TenfoldError
lazy from tenfold.data._spec import ReadOptions

_NON_TABLE_NAME = re.compile(
    r"\.|~\$|(read.?me|licen[cs]e|copying|citation|changelog|codebook|description)\b|index$",
    re.IGNORECASE,
)
# Members with these suffixes are tables only if no member has a table's suffix.
_FALLBACK_SUFFIXES = ("", ".txt")


@contextmanager
def extract_table(
    path: Path, suffixes: Collection[str], options: ReadOptions
) -> Iterator[tuple[Path, ReadOptions]]:
    """Yield the path of the archive's table, with its .names file beside it, and its options.

    If there are several tables, `sheet` selects one and is removed from the options.
    """
    with TemporaryDirectory() as directory:
        with translate_parser_errors("zip"), ZipFile(path) as archive:
            members = _list_table_members(archive, suffixes)
            member = _select_member(members, options)
            member_path = PurePosixPath(member.filename)
            names_files = {str(member_path.with_suffix(suffix)) for suffix in NAMES_SUFFIXES}
            for name in (member.filename, *names_files.intersection(archive.namelist())):
                check_table_size(archive.getinfo(name).file_size, options.max_gib)
                with archive.open(name) as stream:
                    _copy_stream(stream, Path(directory, Path(name).name), options.max_gib)
        if len(members) > 1:
            options = options.model_copy(update={"sheet": None})
        yield Path(directory, Path(member.filename).name), options


@contextmanager
def decompress_file(path: Path, max_gib: float) -> Iterator[Path]:
    """Yield the path of a decompressed copy, for a library that needs random access."""
    with TemporaryDirectory() as directory:
        with open_decompressed(path) as stream:
            _copy_stream(stream, Path(directory, path.stem), max_gib)
        yield Path(directory, path.stem)


def _list_table_members(archive: ZipFile, suffixes: Collection[str]) -> list[ZipInfo]:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and "__MACOSX" not in member.filename
        and not _NON_TABLE_NAME.match(Path(member.filename).name)
    ]
    for accepted_suffixes in (suffixes, _FALLBACK_SUFFIXES):
        if tables := [
            member
            for member in members
            if get_format_suffix(Path(member.filename)) in accepted_suffixes
        ]:
            return tables
    raise TenfoldError("the archive contains no table")


def _select_member(members: Sequence[ZipInfo], options: ReadOptions) -> ZipInfo:
    if len(members) == 1:
        return members[0]
    names = [member.filename for member in members]
    if options.sheet is None:
        raise TenfoldError(
            f"the archive contains {len(members)} tables ({format_quoted(names)}); "
            "set sheet to one of them, or unpack it and pass the directory"
        )
    return members[select_index("archive member", options.sheet, names)]


def _copy_stream(stream: IO[bytes], destination: Path, max_gib: float) -> None:
    with destination.open("wb") as output:
        output.writelines(iterate_blocks(stream, max_gib))
