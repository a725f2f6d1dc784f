# yaml-language-server: $schema=../brief.schema.json
name: reviewer
version: 1
mission: Hold each draft ADR to the checklist, and order an adversarial review for people to read.
mode: short_lived
code: actors.ring.architect.checkers:Reviewer

reads: [architect.stage, architect.text, architect.placed, architect.status, architect.asked, architect.answered, architect.checked]
writes: [reviewer.verdict, reviewer.artifact_wanted]
# Without write_artifact, no adversarial review is ordered.
skills: [check, write_artifact, post_webhook]

# What the model writes has no part in a verdict.
never:
  - read:artifact
  - write:architect.*
  - submit:*
  - spawn:*

budget:
  model_usd_per_day: 1
  model_usd_rolling: 10

params:
  # A draft that fails one of these is rejected. docs/architect.md lists the variables.
  checks:
    - passes: {">=": [{var: adr.context_words}, 10]}
      otherwise: Its context has to say what the problem is, in ten words or more.
    - passes: {">=": [{var: adr.options}, 2]}
      otherwise: It has to weigh two options or more.
    - passes: {and: [{">": [{var: adr.chosen_words}, 0]}, {">": [{var: adr.because_words}, 0]}]}
      otherwise: It has to choose an option, and say why.
    - passes: {">=": [{var: adr.downsides}, 1]}
      otherwise: It has to name a downside of its choice.
    - passes: {or: [{"==": [{var: adr.matches}, 0]}, {">": [{var: adr.reuse_words}, 0]}]}
      otherwise: Earlier work matches it. It has to say what it reuses, or why it cannot.
    - passes: {"==": [{var: adr.collisions}, 0]}
      otherwise: It collides with a ratified ADR. It has to supersede that one, or stand beside it.

  # A named person answers each. One no rejects the draft.
  checklist:
    - {id: options, asks: "Were the other options given a fair hearing?"}
    - {id: evidence, asks: "Does the choice rest on something measured or tried?"}
    - {id: security, asks: "Are access, secrets and personal data dealt with?"}
    - {id: operations, asks: "Has someone agreed to run it and to pay for it?"}
    - {id: exit, asks: "Is there a way back if it proves wrong?"}
