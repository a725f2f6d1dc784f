"""An artifact's Markdown on a page."""

from markupsafe import Markup

from skills.artifacts.markdown import parser


def as_html(markdown: str) -> Markup:
    tokens = parser().parse(markdown)
    for token in tokens:  # The policy allows no inline style.
        if token.attrs.pop("style", "") == "text-align:right":
            token.attrSet("class", "num")
    return Markup(parser().renderer.render(tokens, parser().options, {}))
