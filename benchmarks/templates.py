"""ComfyUI's own video templates: each gets "Add motion guidance" in the real editor, and then runs
without and with it on stand-in models. Arguments are parts of names, to try only some.
"""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from playwright.sync_api import Page

from ..harness.browser import chromium, editor
from ..harness.server import Graph, JobFailed, Server, serve
from ..harness.stand_ins.jobs import small_job, with_digests
from ..harness.workflow import Schemas

FOLDER = files("comfyui_workflow_templates_json") / "templates"
EDITORS_OWN = {"Note", "MarkdownNote", "Reroute", "PrimitiveNode"}
GUIDED = "guided"
STEPS = re.compile(r"Motion Amount: .*?\b([1-9]\d* of \d+) steps guided")
NO_STEPS = re.compile(r"Motion Amount: (0 steps guided.*)\.")
# In the open tab, and with no search for the models, which are all missing.
LOAD = """async text => {
    const tab = app.extensionManager.workflow.activeWorkflow;
    await app.loadGraphData(JSON.parse(text), true, false, tab, {skipAssetScans: true});
}"""
JOB = "app.graphToPrompt().then(({output}) => output)"
COMMAND = """async () => {
    const {command, toast} = app.extensionManager;
    const said = [];
    const stop = toast.$onAction(({name, args}) => name === "add" && said.push(args[0]));
    await command.execute("MotionGuidance.AddMotionGuidance");
    stop();
    toast.removeAll();
    return said.map(({severity, detail}) => [severity, detail]);
}"""


@dataclass(frozen=True)
class Template:
    """A workflow that ComfyUI's template browser offers."""

    name: str
    title: str
    text: str

    @property
    def nodes(self) -> list[dict[str, Any]]:
        """From the subgraphs too, without the nodes that hold those."""
        workflow = json.loads(self.text)
        subgraphs = workflow.get("definitions", {}).get("subgraphs", [])
        holders = {subgraph["id"] for subgraph in subgraphs}
        nodes = [node for graph in (workflow, *subgraphs) for node in graph["nodes"]]
        return [node for node in nodes if node["type"] not in holders]

    @property
    def samples_from_text(self) -> bool:
        takes = {socket["type"] for node in self.nodes for socket in node.get("inputs", [])}
        return "CLIP" in takes and any("Sampler" in node["type"] for node in self.nodes)

    def missing(self, schemas: Schemas) -> list[str]:
        return sorted({node["type"] for node in self.nodes} - EDITORS_OWN - schemas.keys())


def video_templates() -> Iterator[Template]:
    """Those that run locally and sample a video from a prompt."""
    for category in json.loads((FOLDER / "index.json").read_bytes()):
        for entry in category["templates"]:
            is_video = category["type"] == "video" or "Video" in " ".join(entry.get("tags", []))
            if is_video and entry.get("openSource", True):
                text = (FOLDER / f"{entry['name']}.json").read_text(encoding="utf-8")
                if (template := Template(entry["name"], entry["title"], text)).samples_from_text:
                    yield template


def add_motion_guidance(page: Page) -> dict[str, str]:
    """Runs the command, and gives what it said under each severity: success, info or warn."""
    said: dict[str, str] = {}
    for severity, detail in page.evaluate(COMMAND):
        said[severity] = f"{said.get(severity, '')} {detail}".strip()
    return said


def digests(server: Server, schemas: Schemas, job: Graph) -> dict[str, Any]:
    outputs = server.run(with_digests(small_job(job, schemas)))
    return {key: shown for key, shown in outputs.items() if key not in job}


def outcome_of(template: Template, page: Page, server: Server, schemas: Schemas) -> tuple[str, str]:
    """What became of a template, and the steps that were guided or the reason that none were."""
    page.evaluate(LOAD, template.text)
    stock = page.evaluate(JOB)
    if problem := add_motion_guidance(page).get("warn"):
        return "refused", problem.split(". ")[0]
    if missing := template.missing(schemas):
        return "wired", f"Not run, as the host lacks {', '.join(missing)}"
    try:
        plain = digests(server, schemas, stock)
        start = len(server.log())
        guided = digests(server, schemas, page.evaluate(JOB))
    except JobFailed as failure:
        return "failed", str(failure).strip()
    log = server.log()[start:]
    steps = STEPS.findall(log)
    changed = sum(guided[key] != plain[key] for key in plain)
    if not steps and (why := NO_STEPS.search(log)):
        return "nothing to guide", why[1]
    if not (steps and changed):
        return "failed", "No clip differs from stock"
    if changed < len(plain):
        return "partly guided", f"{changed} of its {len(plain)} clips"
    return GUIDED, f"{', '.join(dict.fromkeys(steps))} steps"


def main() -> None:
    chosen = [each for each in video_templates() if re.search("|".join(sys.argv[1:]), each.name)]
    outcomes = []
    print("| Template | Outcome | |\n|---|---|---|")
    with serve() as server, chromium() as browser, editor(browser, server) as page:
        page.evaluate("app.canvas.pause_rendering = true")
        schemas = server.get("/object_info")
        for template in chosen:
            outcome, detail = outcome_of(template, page, server, schemas)
            print(f"| `{template.name}` | {outcome} | {detail} |", flush=True)
            if not template.missing(schemas):
                outcomes.append(outcome)
    print(f"\n{outcomes.count(GUIDED)} of the {len(outcomes)} that this host can load were guided.")
