"""Search, help and tooltips in the real editor, set to Chinese."""

import pytest
import requests
from playwright.sync_api import expect

from motion_guidance.harness.browser import editor
from support.editor_actions import on_node


@pytest.fixture(scope="module")
def chinese(browser, server):
    def set_language(code):
        """The server keeps settings for the next test's page, that of the help's panel too."""
        settings = {"Comfy.Locale": code, "Comfy.RightSidePanel.IsOpen": False}
        requests.post(f"{server.url}/settings", json=settings, timeout=60)

    set_language("zh")
    try:
        with editor(browser, server, vue=True) as page:
            yield page
    finally:
        set_language("en")


@pytest.mark.new_host("nodes have no search aliases")
def test_the_search_finds_nodes_by_what_people_want(chinese):
    wishes = {
        "slow motion": "运动增强 (MotionCFG)",
        "regional": "(Syntax Attention Guidance)",
        "more motion": "(MotionCFG Guider)",
        "trajectory": "(Box Prior)",
        "慢动作": "(MotionCFG)",
        **dict.fromkeys(
            ("still", "frozen", "faster", "camera", "更多动作", "静止"), "(Motion Amount)"
        ),
        "verbs": "(Motion Words)",
    }
    # The canvas times a double click itself, and on a busy machine takes it for two clicks.
    chinese.evaluate("app.extensionManager.command.execute('Workspace.SearchBox.Toggle')")
    search = chinese.locator("input[role=combobox]")
    for wish, name in wishes.items():
        search.fill(wish)
        expect(chinese.get_by_test_id("result-item").filter(has_text=name)).to_be_visible()
    search.press("Escape")
    expect(search).to_have_count(0)


def test_a_node_has_its_chinese_name_and_tooltips_and_the_english_page(chinese):
    chinese.evaluate(
        """() => {
            const node = LiteGraph.createNode("MotionGuidance_MotionCFG");
            node.pos = [400, 300];
            app.graph.add(node);
        }"""
    )
    chinese.locator(".lg-node").get_by_text("omega", exact=True).hover()
    expect(chinese.get_by_role("tooltip")).to_contain_text("颜色过饱和时调低")
    on_node(chinese, "运动增强 (MotionCFG)", "app.canvas.selectItems([node])")
    chinese.get_by_test_id("info-button").click()
    expect(chinese.locator(".markdown-content h1")).to_have_text("MotionCFG")
