"""What the tests of --pipeline share."""

import unittest
from pathlib import Path

from pipelines import compile_stages, run_pipeline

PIPELINES = Path(__file__).parent / "pipelines"


def sources_of(name):
    return {path.suffix[1:]: path.read_text() for path in sorted(PIPELINES.glob(f"{name}.*"))}


def vertex(declarations, body=""):
    return f"""layout(location = 0) in vec4 p; {declarations}
               void main() {{ gl_Position = p; {body} }}"""


def fragment(declarations, value):
    return f"""layout(location = 0) out vec4 color; {declarations}
               void main() {{ color = vec4({value}); }}"""


def entry_point(outcome, stage):
    return next(entry for entry in outcome.reflection["entry_points"] if entry["stage"] == stage)


def ports(outcome, stage, side):
    """The type at each location, or at each location and component above 0."""
    return {(port["location"], port["component"]) if port["component"] else port["location"]:
            port["type"] for port in entry_point(outcome, stage)[side] if "location" in port}


class PipelineTest(unittest.TestCase):
    def changed(self, sources, *flags):
        """Every pass leaves valid modules, and --verify finds them the same."""
        modules = {stage: source if isinstance(source, bytes) else
                   compile_stages({stage: source})[stage] for stage, source in sources.items()}
        outcome = run_pipeline(modules, ["--target-env=vulkan1.3", "--validate-after-all",
                                         "--verify", *flags])
        self.assertEqual(outcome.status, 0, outcome.said)
        self.assertIn("--verify: no difference", outcome.said)
        return outcome
