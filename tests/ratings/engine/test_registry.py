import ast

from django.conf import settings

from ratings.engine.systems import SYSTEMS


def test_no_code_asks_which_system_a_pool_has():
    """What the site must know of a system belongs in its traits or in the protocol."""
    asking = []
    for app in ("federation", "tournaments", "ratings"):
        for path in (settings.BASE_DIR / app).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Compare | ast.MatchValue):
                    named = {getattr(each, "value", None) for each in ast.walk(node)}
                    asking += [f"{path.name}:{node.lineno}"] * len(named & SYSTEMS.keys())
    assert asking == []
