"""Works that are near in meaning, whatever their words."""

from dataclasses import dataclass

import numpy as np

from bundong.llm.embedding import Embedder
from bundong.script.model import Script
from bundong.shingles.store import Store, Work

SCENE_CHARACTERS = 3_000


@dataclass(frozen=True)
class Neighbour:
    work: Work
    similarity: float
    scene: str
    their_scene: str
    scene_similarity: float


def _scenes(script: Script) -> list[tuple[str, str]]:
    """Each scene's place and its text without cues; a long scene in several stretches."""
    found = []
    for scene in script.scenes:
        stretch, size = [], 0
        for passage in scene.passages:
            stretch.append(passage)
            size += len(passage.text)
            if size >= SCENE_CHARACTERS or passage is scene.passages[-1]:
                place = f"{scene.label} [{stretch[0].first_line}–{passage.last_line}]".strip()
                found.append((place, " ".join(one.text for one in stretch)))
                stretch, size = [], 0
    return [(place, text) for place, text in found if text.strip()]


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)


def embed(script: Script, embedder: Embedder) -> list[tuple[str, np.ndarray]]:
    """The whole work's vector, then each scene's: means of pieces that fit the model's window."""
    scenes = _scenes(script)
    pieces = [(at, piece) for at, (_, text) in enumerate(scenes) for piece in embedder.pieces(text)]
    owners, weights = np.array([(at, len(piece)) for at, piece in pieces]).T
    vectors = embedder.vectors([piece for _, piece in pieces]) * weights[:, None]
    parts = [(place, _unit(vectors[owners == at].sum(axis=0))) for at, (place, _) in enumerate(scenes)]
    return [("", _unit(vectors.sum(axis=0))), *parts]


def model_key(embedder: Embedder, parts: list[tuple[str, np.ndarray]]) -> str:
    """With the width, in case a server puts another model behind the same name."""
    return f"{embedder.name} {len(parts[0][1])}"


def neighbours(
    store: Store, model: str, parts: list[tuple[str, np.ndarray]], count: int, own_id: str = ""
) -> list[Neighbour]:
    found = []
    for number, distance in store.nearest_works(model, parts[0][1], count + 1):
        if (work := store.works([number])[0]).id != own_id or distance > 1e-4:
            far, theirs, ours = min(
                (*store.nearest_scene(model, vector, number), place) for place, vector in parts[1:]
            )
            found.append(Neighbour(work, 1 - distance, ours, theirs, 1 - far))
    return found[:count]
