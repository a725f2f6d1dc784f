# yaml-language-server: $schema=brief.schema.json
name: artifacts
version: 1
mission: Draft the documents that a deal needs from its evidence, and keep the account of every model call.
mode: single

reads:
  - record
  - artifact
  - artifact_due
  - model_call
  - model_usage

writes:
  - artifact
  - artifact_due
  - model_call
  - model_usage

skills:
  - write_artifact

spawns: []
triggers: []
escalates: []

# What `pulse serve` makes unasked when a play falls due. History never counts.
# drafts:
#   - {kind: pre-call-brief, play: 2}
#   - {kind: provoke, play: 4}
#   - {kind: stakeholder-map, play: 5}
#   - {kind: mutual-action-plan, play: 7}
#   - {kind: proposal-inputs, play: 9}
#   - {kind: sow, play: 10}
#   - {kind: contract, play: 11}
drafts: []

# What a model writes changes no deal, and what is private to a rep is in no prompt.
never:
  - write:evidence
  - write:handoff
  - read:adherence

# For the drafts above, and for whatever is asked for by command or request. With 0, no model is called.
budget:
  model_usd_per_day: 2
  model_usd_rolling: 20
  rolling_days: 30
