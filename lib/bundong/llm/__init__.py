"""Questions to a model server: asked once, stored raw, then checked."""

from bundong.llm.asking import Answer, Asker, Planner, Question, strict_object
from bundong.llm.batch import BatchAsker
from bundong.llm.budget import Budget
from bundong.llm.profile import PROFILES, Profile
from bundong.llm.replies import ServerStopped, Unusable, Usage
from bundong.llm.store import Replies, ReplyStore

__all__ = [
    "PROFILES",
    "Answer",
    "Asker",
    "BatchAsker",
    "Budget",
    "Planner",
    "Profile",
    "Question",
    "Replies",
    "ReplyStore",
    "ServerStopped",
    "Unusable",
    "Usage",
    "strict_object",
]
