"""Adjust the markup of pages: boxes, places where lines may break, and the names of toggles."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from tools.editions import box_kind

CLINGING = re.compile(r"[.,;:?!)，。；：、？！）]+|-th\b")


def _enclose_question(exercise: nodes.block_quote) -> None:
    """Move code that stands between an exercise and its solution into the exercise's box."""
    while isinstance(code := exercise.next_node(descend=False, siblings=True), nodes.literal_block):
        exercise.parent.remove(code)
        exercise.append(code)


def mark_boxes(app: Sphinx, doctree: nodes.document) -> None:
    """Give each box the classes that style it and, if numbered, an anchor like ``theorem-2-1``."""
    for quote in list(doctree.findall(nodes.block_quote)):
        label = quote.next_node(nodes.strong)
        if label is None or not quote.astext().startswith(label.astext()):
            continue
        if kind := box_kind(label.astext()):
            quote["classes"] += ["box", f"box-{kind}"]
            label["classes"].append("box-label")
            if kind == "exercise":
                _enclose_question(quote)
            number = re.match(r"\w+? ?(\d+)\.(\d+)", label.astext())
            if number and kind != "proof":
                quote["ids"].append(f"{kind}-{number[1]}-{number[2]}")


def _keep_punctuation_with(formula: nodes.math) -> None:
    """Stop a line from ending on the bracket before a formula, or starting on the comma after."""
    line, place = formula.parent, formula.parent.index(formula)
    before, after = line[place - 1] if place else None, next(iter(line[place + 1 :]), None)
    unbroken = nodes.inline("", "", formula.deepcopy(), classes=["unbroken"])
    # By position, because text nodes compare equal whenever their words do.
    if isinstance(before, nodes.Text) and before.endswith(("(", "（")):
        line[place - 1] = nodes.Text(before[:-1])
        unbroken.insert(0, nodes.Text(before[-1]))
    if isinstance(after, nodes.Text) and (stop := CLINGING.match(after)):
        line[place + 1] = nodes.Text(after[stop.end() :])
        unbroken.append(nodes.Text(stop[0]))
    if len(unbroken) > 1:
        line[place] = unbroken


def mark_line_breaks(app: Sphinx, doctree: nodes.document) -> None:
    """Help narrow screens to break lines in the right places."""
    for formula in list(doctree.findall(nodes.math)):
        _keep_punctuation_with(formula)
    for entry in doctree.findall(nodes.entry):
        # A formula's TeX is far longer than what it shows.
        tex = sum(len(formula.astext()) for formula in entry.findall(nodes.math))
        if len(entry.astext().encode()) - tex > 40:
            entry["classes"].append("wordy")
    # Printed sentences may wrap. Arrays and columns of numbers keep their shape, and scroll.
    for block in doctree.findall(nodes.literal_block):
        if "output" in block["classes"] and not re.search(
            r"  |^ ?\[", block.astext(), re.MULTILINE
        ):
            block["classes"].append("sentences")


def name_toggles(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Let a screen reader say the words that a toggle shows, not MyST-NB's fixed English label."""
    if "body" in context:
        labelled = '<summary aria-label="Toggle hidden content">'
        context["body"] = context["body"].replace(labelled, "<summary>")
