"""Tables of what a search of the archive found."""

import pandas as pd

from bundong.shingles.index import Search


def overlap_table(search: Search) -> pd.DataFrame:
    """A row for each work that shares a passage."""
    rows = [
        {"work": hit.work.id, "same_author": hit.same_author, "passages": len(hit.overlap.passages)}
        | {"jaccard": hit.overlap.jaccard, **hit.overlap.containment}
        for hit in search.hits
    ]
    return pd.DataFrame(rows, columns=["work", "same_author", "passages", "jaccard", "a_in_b", "b_in_a"])


def passage_table(search: Search) -> pd.DataFrame:
    """Each shared passage, as it stands in both scripts."""
    rows = [{"work": hit.work.id, **vars(passage)} for hit in search.hits for passage in hit.overlap.passages]
    return pd.DataFrame(rows, columns=["work", "letters", "a_lines", "text", "b_lines", "b_place", "b_text"])
