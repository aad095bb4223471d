"""Tooltips, aliases, help pages and their Chinese twins, against what the server registers."""

import re

import pytest
import requests

from motion_guidance.harness.pinned_host import ROOT
from motion_guidance.layout.formats.text import parse_layout
from motion_guidance.nodes.extension import NODES

PREFIX = "MotionGuidance_"
HAN = re.compile("[\u4e00-\u9fff]")
PAGES = {
    path.parent.name: path.read_text(encoding="utf-8") for path in ROOT.glob("web/docs/*/en.md")
}


@pytest.fixture(scope="module")
def schemas(server):
    found = {id: node for id, node in server.get("/object_info").items() if id.startswith(PREFIX)}
    assert found
    return found


def inputs_of(schema):
    groups = schema["input"]["required"] | schema["input"].get("optional", {})
    return {name: options for name, (_, options) in groups.items()}


def texts_of(schema):
    """By their keys in a locale's nodeDefs.json."""
    return {
        "display_name": schema["display_name"],
        "description": schema["description"],
        **{f"inputs.{name}.tooltip": o.get("tooltip") for name, o in inputs_of(schema).items()},
        **{f"outputs.{slot}.tooltip": text for slot, text in enumerate(schema["output_tooltips"])},
    }


def flattened(tree, path=()):
    if not isinstance(tree, dict):
        return {".".join(path): tree}
    return {k: v for key, part in tree.items() for k, v in flattened(part, (*path, key)).items()}


def test_every_node_input_and_output_explains_itself(schemas):
    texts = flattened({id: texts_of(schema) for id, schema in schemas.items()})
    assert [key for key, text in texts.items() if not text] == []


def test_every_node_has_aliases(schemas):
    declared = [node.define_schema() for node in NODES]
    assert {schema.node_id for schema in declared if schema.search_aliases} == schemas.keys()


def test_the_chinese_covers_exactly_the_schema(server, schemas):
    chinese = flattened(server.get("/i18n")["zh"]["nodeDefs"])
    assert chinese.keys() == flattened({id: texts_of(s) for id, s in schemas.items()}).keys()
    assert [key for key, text in chinese.items() if not HAN.search(text)] == []
    # The editor's translator reads these as syntax.
    assert [key for key, text in chinese.items() if re.search("[@{}|$]", text)] == []


def test_every_node_has_a_page_that_also_opens_in_other_languages(server, schemas):
    assert PAGES.keys() == schemas.keys()
    for id, page in PAGES.items():
        assert page.startswith(f"# {schemas[id]['display_name']}\n")
        for path in (f"{id}/en.md", f"{id}.md"):
            url = f"{server.url}/extensions/ComfyUI-Motion-Guidance/docs/{path}"
            assert requests.get(url, timeout=60).content.decode() == page


def test_the_help_names_only_inputs_outputs_and_choices_that_exist(schemas):
    # Those of the host's and KJNodes' nodes, and of JSON.
    known = {"simple", "normal", "coord_str", "null", "absent"}
    for schema in schemas.values():
        inputs = inputs_of(schema)
        choices = [choice for options in inputs.values() for choice in options.get("options", ())]
        known.update(inputs, schema["output_name"], choices)
    pages = {**PAGES, "tuning": (ROOT / "docs/tuning.md").read_text(encoding="utf-8")}
    for name, page in pages.items():
        assert set(re.findall(r"`(\w+)`", page)) <= known, name


def test_the_layouts_in_box_priors_help_parse():
    examples = re.findall(r"```\n(.*?)```", PAGES[f"{PREFIX}BoxPrior"], re.DOTALL)
    names = [[track.name for track in parse_layout(text, 1, 1)] for text in examples]
    assert names == [["ball", "cat"], ["bird"]]
