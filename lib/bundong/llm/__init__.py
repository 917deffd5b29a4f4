"""Questions to a model server: asked once, stored raw, then checked."""

from bundong.llm.adapting import Adaptation
from bundong.llm.asking import Asker, Planner
from bundong.llm.batch import BatchAsker
from bundong.llm.budget import Budget
from bundong.llm.profile import Profile
from bundong.llm.questions import NEEDLESS, Answer, Question, strict_object
from bundong.llm.replies import ServerStopped, Unusable, Usage
from bundong.llm.services import PROFILES
from bundong.llm.store import Replies, ReplyStore

__all__ = [
    "NEEDLESS",
    "PROFILES",
    "Adaptation",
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
