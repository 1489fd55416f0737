"""The book's Sphinx extension: boxes, links, downloads, search and a lighter theme."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from tools.book import assets, links, markup
from tools.book.search import SearchChinesePairs
from tools.downloads import write_downloads
from tools.editions import say

HERE = Path(__file__).parent


def _configure(app: Sphinx, config: Config) -> None:
    config.templates_path.insert(0, str(HERE / "templates"))
    config.html_static_path.append(str(HERE / "static"))
    config.html_favicon = str(HERE / "static" / "icon.svg")
    config.html_context["say"] = partial(say, language=config.pca_language)


def _every_page(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> Iterable[str]:
    """Read every page at every build: Sphinx cannot see that an output depends on pcalib."""
    return env.found_docs


def _keep_colons(
    app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    """Put an empty comment first: Napoleon takes all before a colon on line one for a type."""
    if what in ("attribute", "data", "property"):
        lines[:0] = ["..", ""]


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.name == "html":
        out = Path(app.outdir)
        assets.settle_static_files(out / "_static")
        links.write_index(app)
        write_downloads(Path(app.srcdir), out / "downloads", app.config.pca_language)


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension with Sphinx."""
    app.add_config_value("pca_language", "en", "env")
    # True only when tools.site builds both editions, so that no link leads to an absent one.
    app.add_config_value("pca_bilingual", False, "html")
    app.add_search_language(SearchChinesePairs)
    for sheet in ("theme.css", "content.css", "print.css"):
        app.add_css_file(sheet, priority=900)
    app.add_js_file("scrollers.js", loading_method="defer")
    app.connect("config-inited", _configure)
    app.connect("env-get-outdated", _every_page)
    app.connect("autodoc-process-docstring", _keep_colons, priority=400)
    app.connect("doctree-read", markup.mark_boxes)
    app.connect("doctree-read", markup.mark_line_breaks)
    # Before Sphinx collects the files that pages link to.
    app.connect("doctree-read", links.resolve_downloads, priority=400)
    app.connect("html-page-context", links.add_page_links)
    app.connect("html-page-context", markup.name_toggles)
    app.connect("html-page-context", assets.load_maths_for_search, priority=400)
    app.connect("html-page-context", assets.drop_unused, priority=900)
    app.connect("build-finished", _finish, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
