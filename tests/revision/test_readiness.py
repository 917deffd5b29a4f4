"""The readiness list."""

import bundong


def test_the_readiness_list_tells_the_demos_versions_apart(demo):
    lacking = {one: set(bundong.readiness(demo, one).query("not ready").item) for one in ("v1.0", "v1.2")}
    assert lacking == {
        "v1.0": {"goal", "methods", "a_rule", "both_stages", "human_gate", "stability"},
        "v1.2": {"stability", "agreement"},
    }
