"""A script's text, from any file that writers send."""

import io
import logging
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from bundong.errors import InputError
from bundong.files import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MEGABYTE, read_bytes
from bundong.messages import say
from bundong.script.hangul import hangul_document
from bundong.script.pdf import join_pages, read_pages
from bundong.script.unseen import Document
from bundong.script.word import word_document
from bundong.text import decode, tidy

MAX_CHARACTERS = 5_000_000  # the most that a workspace can allow
MAX_TEXT_BYTES = 4 * MAX_CHARACTERS
# A tag, an attribute or a record costs hundreds of bytes once parsed, so they are counted too.
MAX_ZIP_ENTRIES = 4_000
MAX_XML_BYTES = 32 * MEGABYTE
MAX_XML_NODES = 2_000_000
MAX_PARAGRAPHS = 100_000
MAX_HWP_BYTES = 8 * MEGABYTE
MAX_HWP_NODES = 150_000
MAX_PDF_PAGES = 2_000
MAX_PDF_STREAM_BYTES = 4 * MEGABYTE
MAX_PDF_CONTENT_BYTES = 32 * MEGABYTE
# With pictures and fewer letters than this, a document is a scan.
LEAST_LETTERS = 100
LEAST_LETTERS_A_PAGE = 20
_HWP_BREAKS_AND_SPACES = (10, 24, 30, 31)  # control codes that each become a node
_LIBRARY_CODES = {
    "hwp5-password": "password",
    "hwp5-drm": "password",
    "hwp5-distribution": "distribution",
    "hwp5-limit-exceeded": "too_large",
    "LimitReachedError": "too_large",
    "FileNotDecryptedError": "password",
    "DependencyError": "password",  # AES, where `cryptography` is not installed
}
PLAIN = (".txt", ".md")
FORMATTED = (".hwp", ".hwpx", ".docx", ".pdf")
SUFFIXES = (*PLAIN, *FORMATTED)
MOST_STRAY_BYTES = 0.05  # of the characters that are not ASCII, in a file that is still taken for UTF-8
_NO_CHARACTERS = re.compile("[\ufffe\uffff]")


class Unreadable(InputError):
    """`code` names the reason, as in the notice to the writer."""

    def __init__(self, path: Path, code: str) -> None:
        super().__init__(f"{path}: {say('en', f'reason.{code}', most=MAX_CHARACTERS)}")
        self.code = code


class _Refusal(Exception):
    def __init__(self, code: str) -> None:
        self.code = code


def _refuse_if(condition: object, code: str) -> None:
    if condition:
        raise _Refusal(code)


def read_document(path: Path) -> str:
    """Composed text with Unix line endings."""
    return read_file(path).text


def read_file(path: Path) -> Document:
    if path.is_file():
        require_readable(path, path.stat().st_size)
    return document_in(read_bytes(path), path)


def require_readable(name: Path, size: int) -> None:
    is_plain = name.suffix.lower() in PLAIN
    if name.suffix.lower() not in SUFFIXES:
        raise Unreadable(name, "unsupported")
    if size > (MAX_TEXT_BYTES if is_plain else MAX_FILE_BYTES):
        raise Unreadable(name, "too_long" if is_plain else "too_large")


def document_in(data: bytes, path: Path) -> Document:
    """The bytes, not the suffix, tell one document from another."""
    document = _plain(data, path) if path.suffix.lower() in PLAIN else _formatted(data, path)
    return document._replace(text=_NO_CHARACTERS.sub("", tidy(document.text)))


def _plain(data: bytes, path: Path) -> Document:
    """A stray byte stays as a mark, so that the writer can be told its line."""
    marked = data.decode("utf-8-sig", errors="replace")
    foreign = len(marked) - len(marked.encode("ascii", "ignore"))
    text = marked if 0 < marked.count("\ufffd") < MOST_STRAY_BYTES * foreign else decode(data)
    if text is None:
        raise Unreadable(path, "undecodable")
    return Document(text)


def _formatted(data: bytes, path: Path) -> Document:
    for library in ("hwpx", "pypdf"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _document(data)
    except ImportError:
        raise  # our installation's fault, not the writer's
    except Exception as error:  # on a broken file, these libraries raise almost anything
        code = str(getattr(error, "code", type(error).__name__))
        code = code if isinstance(error, _Refusal) else _LIBRARY_CODES.get(code, "damaged")
        raise Unreadable(path, code) from error


def _document(data: bytes) -> Document:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound_file(data)
    if data.startswith(b"PK"):
        return _archive(data)
    if b"%PDF-" in data[:1024]:
        return _pdf(data)
    older = data.startswith((b"HWP Document File", b"{\\rtf", b"<?xml", b"\xef\xbb\xbf<?xml"))
    raise _Refusal("unsupported" if older else "damaged")


def _unless_scanned(document: Document, pictures: bool, least: int = LEAST_LETTERS) -> Document:
    _refuse_if(pictures and sum(map(str.isalpha, document.text)) < least, "scanned")
    return document


def _archive(data: bytes) -> Document:
    """A .docx or .hwpx. The library gets a copy in which all but the measured XML is empty."""
    _refuse_if(data.count(b"PK\x01\x02") > MAX_ZIP_ENTRIES, "too_large")
    copy = io.BytesIO()
    size = nodes = paragraphs = 0
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        _refuse_if(sum(entry.file_size for entry in source.infolist()) > MAX_UNPACKED_BYTES, "too_large")
        for entry in source.infolist():
            _refuse_if(entry.flag_bits & 1, "password")
            _refuse_if(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "unsupported")
            part = b""
            if entry.filename.lower().endswith((".xml", ".rels", ".hpf", ".rdf", "mimetype")):
                size += entry.file_size
                _refuse_if(size > MAX_XML_BYTES, "too_large")
                with source.open(entry) as file:
                    part = file.read(entry.file_size)  # with no size, all is inflated before it is cut
                nodes += part.count(b"<") + part.count(b"=")
                _refuse_if(nodes > MAX_XML_NODES, "too_large")
                paragraphs += len(re.findall(rb"<\w{1,9}:p[ />]", part))
                _refuse_if(paragraphs > MAX_PARAGRAPHS, "too_large")
                is_manifest = entry.filename == "META-INF/manifest.xml"
                _refuse_if(is_manifest and b"encryption-data" in part, "password")
            target.writestr(entry.filename, part)
        names = source.namelist()
    folders = {name.split("/")[0] for name in names}
    _refuse_if(not folders & {"word", "Contents"}, "unsupported")
    document = word_document(zipfile.ZipFile(copy)) if "word" in folders else hangul_document(copy.getvalue())
    pictures = any(re.search("(BinData|media)/.", name) for name in names)
    return _unless_scanned(document, pictures)


def _compound_file(data: bytes) -> Document:
    """An .hwp, or Word's older and encrypted files. The library gets only measured streams of text."""
    from hwpx.hwp5 import cfb, fileheader, reader, records

    source = cfb.CompoundFile(data)
    _refuse_if(source.has_stream("EncryptedPackage"), "password")
    _refuse_if(not source.has_stream("FileHeader"), "unsupported")
    header = fileheader.parse_file_header(source.read("FileHeader"))
    reader.refuse_protected(header)
    streams = [("FileHeader", header.to_bytes())]
    size = nodes = 0
    for name in source.stream_paths():
        is_tracked_text = name.startswith("ViewText/") and header.has("track_changes")
        if not name.startswith(("DocInfo", "BodyText/")) and not is_tracked_text:
            continue
        part = source.read(name)
        if header.compressed:
            part = zlib.decompressobj(-15).decompress(part, MAX_HWP_BYTES + 1)
        size += len(part)
        _refuse_if(size > MAX_HWP_BYTES, "too_large")
        _refuse_if(_has_more_records(part, 2 * MAX_HWP_NODES), "too_large")  # half may be layout
        parsed = records.parse_records(part, name).records
        kept = [record for record in parsed if record.tag != records.PARA_LINE_SEG]
        texts = b"".join(record.payload for record in kept if record.tag == records.PARA_TEXT)
        nodes += len(kept) + sum(texts.count(bytes([code, 0])) for code in _HWP_BREAKS_AND_SPACES)
        # Each change of style, of 8 bytes, begins a run. A paragraph's first costs no more.
        nodes += sum(
            max(1, len(record.payload) // 8) - 2 for record in kept if record.tag == records.PARA_CHAR_SHAPE
        )
        _refuse_if(nodes > MAX_HWP_NODES, "too_large")
        part = records.serialize_records(kept)
        streams.append((name, records.deflate(part) if header.compressed else part))
    pictures = any(name.startswith("BinData/") for name in source.stream_paths())
    return _unless_scanned(hangul_document(cfb.build_compound_file(streams)), pictures)


def _has_more_records(stream: bytes, most: int) -> bool:
    """Steps from header to header, since the library builds millions of records before it gives up."""
    at = 0
    for _ in range(most):
        if at >= len(stream):
            break
        size = int.from_bytes(stream[at : at + 4], "little") >> 20
        if size < 0xFFF:
            at += 4 + size
        else:  # too long for the header's 12 bits, so the size follows it
            at += 8 + int.from_bytes(stream[at + 4 : at + 8], "little")
    return at < len(stream)


def _pdf(data: bytes) -> Document:
    size, pictures = _measure_pdf(data)
    pages = []
    length = 0
    with closing(read_pages(data)) as each:
        for page in each:
            pages.append(page)
            length += len(page.text)
            _refuse_if(length > MAX_TEXT_BYTES, "too_large")
    texts = [page.text for page in pages]
    unseen = tuple(words for page in pages for words in page.unseen)
    picture_pages = tuple(number for page in pages for number in page.picture_pages)
    outlined = size > 10_000 and not any(texts)  # letters drawn as shapes
    least = max(LEAST_LETTERS, LEAST_LETTERS_A_PAGE * len(texts))
    return _unless_scanned(Document(join_pages(texts), unseen, picture_pages), pictures or outlined, least)


def _measure_pdf(data: bytes) -> tuple[int, bool]:
    """The bytes of its pages' content, and whether they draw pictures. PDFium unpacks with no limit."""
    import pypdf

    streams = ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
    limits: dict[str, Any] = {f"{kind}_maximum_output_length": MAX_PDF_STREAM_BYTES for kind in streams}
    size = 0
    pictures = False
    with pypdf.apply_configuration(page_tree_maximum_entries=2 * MAX_PDF_PAGES, **limits):
        pages = pypdf.PdfReader(io.BytesIO(data)).pages  # tries the empty password
        _refuse_if(len(pages) > MAX_PDF_PAGES, "too_large")
        for stream in _text_streams(pages):
            content = stream.get_data()
            size += len(content)
            _refuse_if(len(content) > MAX_PDF_STREAM_BYTES or size > MAX_PDF_CONTENT_BYTES, "too_large")
            pictures = pictures or bool(re.search(rb"/[^\s/]+\s+Do\b|\bBI\s+/", content))
    return size, pictures


def _text_streams(pages: Any) -> Iterator[Any]:
    """Each page's content; and once each, the forms that pages draw and the fonts' maps to Unicode."""
    yield from (stream for page in pages if (stream := page.get_contents()) is not None)
    owners = list(pages)
    seen = set()
    while owners:
        resources = _entry(owners.pop(), "/Resources")
        for part in [*_entry(resources, "/XObject").values(), *_entry(resources, "/Font").values()]:
            part = part.get_object()
            if id(part) in seen or not isinstance(part, dict):
                continue
            seen.add(id(part))
            if part.get("/Subtype") == "/Form":
                owners.append(part)
                yield part
            elif hasattr(letters := _entry(part, "/ToUnicode"), "get_data"):
                yield letters


def _entry(owner: Any, key: str) -> Any:
    """A dictionary or a stream in a PDF's dictionary, or an empty one."""
    return owner[key] if key in owner and isinstance(owner[key], dict) else {}
