"""Self-contained HTML pages. Everything that a page is given is escaped."""

import base64
import hashlib
import io
import logging
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from bundong.files import write_file
from bundong.messages import Language, say, term

FONT_MARK = "/* font */"


def _number(value: Any, form: str = ".2f") -> str:
    """Never a negative zero, and a real minus sign."""
    return (
        "–"
        if pd.isna(value)
        else format(value, f"z{form}" if form[0] != "+" else f"+z{form[1:]}").replace("-", "−")
    )


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(sorted(Path(__file__).parents[1].glob("*/templates"))),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = _number
    templates.filters["records"] = lambda table: table.to_dict("records")
    templates.filters["picture"] = lambda plot: _data("image/svg+xml", plot.image("svg"))
    templates.filters["digest"] = lambda text: base64.b64encode(
        hashlib.sha256(text.encode()).digest()
    ).decode()
    templates.tests["given"] = pd.notna
    return templates


def _font_face(page: str) -> str:
    """The page's own Hangul glyphs, for a reader whose computer has none."""
    from fontTools import subset

    from bundong.plots import korean_font

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    options = subset.Options(flavor="woff", hinting=False, layout_features=[], name_IDs=["*"])
    cutter, buffer = subset.Subsetter(options), io.BytesIO()
    cutter.populate(text="".join(set(page)))
    with subset.load_font(str(korean_font()), options) as font:
        cutter.subset(font)
        subset.save_font(font, buffer, options)
    return f"@font-face {{ font-family: Embedded; src: url({_data('font/woff', buffer.getvalue())}); }}"


def write_page(
    path: Path, template: str, language: Language, embed_font: bool = False, **content: Any
) -> Path:
    words = {"language": language, "t": partial(say, language), "term": partial(term, language)}
    page = (
        _templates().get_template(f"{template}.html").render({"labels": {}, "demo": False} | words | content)
    )
    if embed_font and any("가" <= letter <= "힣" for letter in set(page)):
        page = page.replace(FONT_MARK, _font_face(page), 1)
    return write_file(path, page)
