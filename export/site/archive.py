"""Zip files whose bytes depend on nothing but the files in them."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from chess_gpt.core.files import write_atomically
from export.site.output import RECORD, read_site

_NO_DATE = zipfile.ZipInfo().date_time


def zipped(files: Mapping[str, bytes], *, compress: bool = True) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # readable by the web server that unpacks it
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED)
    return buffer.getvalue()


def zip_site(folder: Path, archive: Path) -> None:
    write_atomically(archive, zipped(read_site(folder)))


def is_zipped_site(path: Path) -> bool:
    """Whether `zip_site` wrote it. A file that another program added would have a date."""
    try:
        with zipfile.ZipFile(path) as archive:
            return RECORD in archive.namelist() and all(entry.date_time == _NO_DATE for entry in archive.infolist())
    except zipfile.BadZipFile:
        return False
