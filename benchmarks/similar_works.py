"""With a real embedding model, a retelling ranks its source first. Exits 1 on a miss.

B-001 is a model-written retelling of A-014. This needs the extra `local`, and in BUNDONG_TEST_POSTGRES the
URL of a PostgreSQL server with pgvector, where it makes and drops a database.
"""

import json
import os
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import psycopg
from sentence_transformers import SentenceTransformer

import bundong

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ROOT = Path(__file__).resolve().parents[1]
PLAYS, RETELLING, SOURCE = ROOT / "golden/dev/scripts", ROOT / "examples/submissions/B-001.txt", "A-014"


@contextmanager
def fresh_database(url: str) -> Iterator[str]:
    name = f"bundong_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def measure(store: str, url: str) -> bool:
    encode, tokens, windows = SentenceTransformer.encode, [], set()

    def counting(model, pieces, **options):
        """Counts what reaches the model, before it is cut to the window."""
        tokens.extend(map(len, model.tokenizer(pieces, verbose=False).input_ids))
        windows.add(model.max_seq_length)
        return encode(model, pieces, **options)

    with tempfile.TemporaryDirectory() as folder, patch.object(SentenceTransformer, "encode", counting):
        Path(folder, "bundong.yaml").write_text(json.dumps({"archive": url, "embeddings": {"model": MODEL}}))
        added = list(bundong.archive_add(sorted(PLAYS.glob("*.txt")), folder).status)
        found = bundong.archive_search(RETELLING, folder)
    print(
        f"{store}: {added.count('added')} plays; "
        f"{len(found.search.hits)} share a passage with {RETELLING.stem}"
    )
    for one in found.similar:
        print(
            f"  {one.work.id} {one.similarity:.4f}; "
            f"{one.scene} and {one.their_scene} {one.scene_similarity:.4f}"
        )
    print(f"  {len(tokens):,} pieces, the longest of {max(tokens)} tokens; the window is {min(windows)}")
    whole = set(added) == {"added"} and not found.unembedded
    met = whole and found.similar[0].work.id == SOURCE and max(tokens) <= min(windows)
    print("  met" if met else "  MISSED")
    return met


def main() -> bool:
    met = measure("SQLite", "")
    if not (server := os.environ.get("BUNDONG_TEST_POSTGRES")):
        print("PostgreSQL: MISSED, since BUNDONG_TEST_POSTGRES holds no URL")
        return False
    with fresh_database(server) as url:
        return measure("PostgreSQL", url) and met


if __name__ == "__main__":
    sys.exit(not main())
