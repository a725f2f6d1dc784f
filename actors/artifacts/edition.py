"""One artifact as it is stored: the filled template, and a note that says how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skills.artifacts.checks import Claim, check_reply
from skills.artifacts.kinds import Kind
from skills.artifacts.markdown import code, escaped
from skills.artifacts.matter import Subject
from skills.artifacts.model import Answer
from skills.artifacts.prompt import Prompt, digest_of
from skills.artifacts.render import day, render

# What the model gave, or why it gave nothing. A later edition of the same prompt takes these over.
WORDING = ("claims", "dropped", "why", "model")
_LAST_PAGE = {
    "buyer": "---\n\n## Notes for the seller: remove before sending",
    "stakeholder": "---\n\n## Notes for the sender: remove before sending",
}


@dataclass(frozen=True)
class Edition:
    kind: Kind
    dossier: Subject
    record_hash: str
    prompt: Prompt
    inputs: str  # It changes only if the artifact would.

    @classmethod
    def of(cls, kind: Kind, dossier: Subject, record_hash: str, prompt: Prompt) -> "Edition":
        """The template is filled with and without claims, so that a fault in it shows before any call."""
        keys = list(prompt.evidence)[:1]
        trial = [Claim(section, "…", keys) for section in kind.shape.sections] if keys else []
        pages = (list(render(kind, dossier, claims)) for claims in ([], trial))
        return cls(kind, dossier, record_hash, prompt, digest_of(prompt.digest, *pages))

    def wording(self, answer: Answer) -> dict[str, Any]:
        if answer.outcome != "answered":
            return without_model(answer.text)
        claims, dropped = check_reply(answer.text, self.kind.shape, self.prompt.evidence, self.dossier)
        if not claims:
            why = "nothing that the model wrote passed the checks" if dropped else "the model had nothing to add"
            return without_model(why) | {"dropped": dropped}
        kept = [it._asdict() for it in claims]
        return {"claims": kept, "dropped": dropped, "why": None, "model": self.prompt.request["model"]}

    def stored(self, its_id: str, role: str, wording: Mapping[str, Any], answer: Answer | None) -> dict[str, Any]:
        """`answer` is of the call that was made for this one, if any was."""
        page = render(self.kind, self.dossier, [Claim(**it) for it in wording["claims"]])
        heading = _LAST_PAGE.get(self.kind.shape.reader, "## About this draft")
        parts = (page.body, heading, page.warning, self._note(its_id, wording), page.sources)
        return {
            "id": its_id,
            **self.dossier.place,
            "kind": self.kind.name,
            "title": f"{self.kind.shape.title}: {self.dossier.name}",
            "role": role,
            "inputs": self.inputs,
            "asked": self.prompt.digest,
            "record_hash": self.record_hash,
            "prompt_version": self.prompt.version,
            "made_by": "model" if wording["claims"] else "template",
            **{name: wording[name] for name in WORDING},
            **{name: getattr(answer, name, 0) for name in ("input_tokens", "output_tokens", "cost_usd")},
            "names": self.dossier.names(),  # Their words may be in it unattributed, and `pulse forget` goes by name.
            "markdown": "\n\n".join(filter(None, parts)) + "\n",
        }

    def _note(self, its_id: str, wording: Mapping[str, Any]) -> str:
        if wording["claims"]:
            how = (
                f"Partly written by {wording['model']}. Code checked its citations, figures and dates, not its meaning."
            )
            if dropped := sum(wording["dropped"].values()):
                how += f" {dropped} of its statements failed and {'was' if dropped == 1 else 'were'} left out."
        else:
            how = f"This is the template version: {wording['why']}."
        return f"{escaped(how)} Made on {day(self.dossier.today)} as {code(its_id)}."


def without_model(why: str) -> dict[str, Any]:
    return {"claims": [], "dropped": {}, "why": why, "model": None}
