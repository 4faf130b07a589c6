"""The three views, driven in Chromium."""

import json
import re
from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

TRUE, FALSE = r"\[ (AB)^T = B^T A^T \]", r"Let $A, B$ be square. \[ (AB)^T = A^T B^T \]"
SELECTED = "area => area.value.slice(area.selectionStart, area.selectionEnd)"
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
}"""


def press(page, name):
    page.get_by_role("button", name=name).click()


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_the_example_has_one_mistake_which_the_keyboard_can_mend(page):
    page.goto("/")
    draft, summary = page.get_by_role("textbox", name="Your derivation"), page.locator("#summary")
    expect(summary).to_contain_text("Wrong at line 10")
    example, wrong = draft.input_value(), page.locator("#steps li", has_text="✗ wrong")
    expect(wrong).to_contain_text(re.compile("factor.*corrected line.*Counterexample", re.DOTALL))
    expect(page.locator(".mirror > div").nth(9)).to_have_attribute("data-sign", "✗")

    wrong.get_by_text("Counterexample").click()
    expect(draft).to_be_focused()
    assert draft.evaluate(SELECTED) == r"\lambda w"
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Enter")
    expect(summary).to_contain_text("Every step holds")
    expect(draft).to_have_value(example.replace(r"2 X^T X w + \l", r"2 X^T X w + 2 \l"))
    page.keyboard.press("ControlOrMeta+z")
    expect(draft).to_have_value(example)
    expect(summary).to_contain_text("Wrong at line 10")


def test_a_dropped_file_is_mended_in_place_and_no_draft_is_lost(page):
    page.goto("/")
    draft, summary = page.locator("#draft"), page.locator("#summary")
    draft.fill(TRUE)
    file = (
        "\\newcommand{\\T}{^\\top} % 😀\nMinimise $J(w) = \\|y - Xw\\|^2 + \\lambda \\|w\\|^2$.\n"
        "😀 𝛌 So $\\hat w = (X\\T X + \\lambda I)@ X\\T y$.\n"
    )
    typed = file.replace("@", "")
    page.evaluate(DROP, ["mine.tex", list(typed.replace("\n", "\r\n").encode("utf-16"))])
    expect(summary).to_contain_text("Wrong at line 3")
    expect(page.locator(".mirror mark")).to_have_text(r"(X\T X + \lambda I)")
    press(page, "Accept the correction")
    expect(draft).to_have_value(file.replace("@", "^{-1}"))
    press(page, "Undo")
    expect(draft).to_have_value(typed)

    page.reload()
    expect(draft).to_have_value(typed)
    press(page, "Drafts")
    press(page, re.compile(r"derivation\.tex"))
    expect(draft).to_have_value(TRUE)
    expect(summary).to_contain_text("Every step holds")


def test_facts_are_added_kept_saved_and_removed(page):
    page.goto("/")
    summary, text = page.locator("#summary"), r"\[ \nabla_w (w^T A w) = 2Aw \]"
    page.locator("#draft").fill(text)
    press(page, "Add the fact: A is symmetric")
    expect(summary).to_contain_text("Every step holds")
    expect(page.locator("#setting")).to_contain_text("is symmetric")
    assert downloaded(page, "Save") == f"% symridge: A is symmetric\n{text}"
    page.reload()
    press(page, "Remove the fact A is symmetric")
    expect(summary).to_contain_text("Wrong at line 1")

    page.keyboard.type("A is <b>lovely\n")
    expect(page.locator("#fact-problem")).to_contain_text("“A is <b>lovely”")
    page.get_by_label("A fact to add").fill("A positive definite")
    page.keyboard.press("Enter")
    expect(summary).to_contain_text("Every step holds")


def test_a_slow_reply_never_replaces_a_newer_one(page):
    page.goto("/")
    draft, summary, held = page.locator("#draft"), page.locator("#summary"), []
    expect(summary).to_contain_text("Wrong at line 10")
    page.route("**/api/check", lambda route: held.append((route, route.fetch())), times=1)
    draft.fill(TRUE)
    expect(page.get_by_role("button", name="Accept")).to_be_disabled()
    while not held:
        page.wait_for_timeout(50)
    draft.fill(FALSE)
    expect(summary).to_contain_text("Wrong at line 1 ")
    route, response = held[0]
    route.fulfill(response=response)
    page.wait_for_timeout(300)
    assert "Wrong" in summary.text_content()


def test_the_draft_of_a_closed_tab_is_kept(page):
    page.goto("/")
    page.fill("#draft", "The first tab")
    other = page.context.new_page()
    other.goto("/")
    other.fill("#draft", "The second tab")
    other.close()
    page.fill("#draft", "The first tab again")
    press(page, "Drafts")
    expect(page.locator("#drafts")).to_contain_text("The second tab")


def test_derive_copies_latex_and_downloads_frames_that_compile(page, compile_latex):
    page.goto("/#derive")
    article = page.locator("#derivation article")
    page.get_by_role("radio", name="KKT").check()
    expect(article).to_contain_text("Lagrangian")
    steps = article.locator(".step").count()
    page.get_by_role("radio", name="Brief").check()
    expect(article.locator(".step")).not_to_have_count(steps)
    frames = downloaded(page, "Download frames")
    compile_latex(f"\\documentclass{{beamer}}\\begin{{document}}\n{frames}\\end{{document}}")

    page.get_by_role("radio", name="Your objective").check()
    objective = page.get_by_role("textbox", name="Objective")
    objective.fill(r"\|y - Xw\|^2 + \|w\|_1")
    expect(page.locator("#derivation .problem")).not_to_be_empty()
    expect(page.get_by_role("button", name="Download frames")).to_be_disabled()
    objective.fill(r"\|t - \Phi w\|^2 + \lambda \|w\|^2")
    press(page, "Copy LaTeX")
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert r"\Phi^\top \Phi + \lambda I" in page.evaluate("navigator.clipboard.readText()")


def test_solve_follows_the_table_and_the_slider(page):
    page.goto("/#solve")
    answer, figures = page.locator("#answer"), page.locator("#solution img")
    page.get_by_role("textbox", name="Your table").fill("Points\nx;y\n0;2\n1;5\n2;6\n3;5,0")
    # Sxy = Sxx = 5, so the slope is 5/(5 + λ).
    expect(answer).to_contain_text("1/2")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    before = [figure.get_attribute("src") for figure in figures.all()]
    assert len(before) == 2

    page.get_by_role("slider", name="λ").press("ArrowRight")
    expect(page.get_by_label("λ, exactly")).to_have_value("6")
    expect(answer).to_contain_text("5/11")
    for figure, source in zip(figures.all(), before, strict=True):
        expect(figure).not_to_have_attribute("src", source)
        expect(figure).not_to_have_js_property("naturalWidth", 0)

    page.get_by_role("radio", name="Budget").check()
    page.get_by_label("The budget, exactly").fill("1/49")
    expect(answer).to_contain_text("1/7")
    page.reload()
    expect(answer).to_contain_text("1/7")
    assert json.loads(downloaded(page, "Download the JSON output"))["lambda"]["exact"] == "30"


def test_every_view_fits_a_narrow_dark_screen_and_names_its_controls(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme="dark")
    page.goto("/")
    for view in "Check", "Derive", "Solve":
        page.get_by_role("link", name=view).press("Enter")
        expect(page.locator(f"#{view.lower()}-view .output math").first).to_be_visible()
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        unnamed = r"- (?:button|textbox|radio|slider|combobox|checkbox|spinbutton|img)\b(?! \")"
        assert not re.findall(unnamed, page.locator("main").aria_snapshot())
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 28)")
    expect(page.locator("#path img")).to_have_css("filter", re.compile("invert"))
