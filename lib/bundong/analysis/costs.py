"""What a model's run cost, and the scripts that speak to it."""

import pandas as pd

from bundong.analysis.study import Study
from bundong.data.runs import Run
from bundong.script.signals import lines_to_the_judge

USAGE = ["calls", "prompt_tokens", "cached_tokens", "output_tokens", "cost"]


def run_costs(run: Run | None) -> pd.DataFrame:
    """Tokens and money by script and layer, counting every reply, the unusable ones too."""
    recipe = run.recipe if run else {}
    rows = [
        {"script_id": script, "layer": layer, **usage}
        for layer, key in ((4, "digest_usage"), (5, "score_usage"))
        for script, usage in recipe.get(key, {}).items()
    ]
    table = pd.DataFrame(rows, columns=["script_id", "layer", *USAGE]).astype({"cost": float})
    return table if recipe.get("currency") else table.assign(cost=float("nan"))


def costs(study: Study) -> pd.DataFrame:
    table = run_costs(study.run)
    return (
        table[table.script_id.isin(study.golden.ids)]
        .groupby("script_id")[USAGE]
        .sum(min_count=1)
        .reset_index()
    )


def flagged_lines(study: Study) -> pd.DataFrame:
    rows = [
        (script, number, line[:200])
        for script, text in study.golden.texts.items()
        for number, line in lines_to_the_judge(text).items()
    ]
    return pd.DataFrame(rows, columns=["script_id", "line", "text"])
