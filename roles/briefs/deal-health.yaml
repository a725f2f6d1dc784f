# yaml-language-server: $schema=brief.schema.json
name: deal-health
version: 1
mission: Say how each deal stands from its evidence, and hand it to the next team when a gate passes.
mode: sharded

reads:
  - deal
  - evidence
  - activity
  - document
  - waiver
  - snooze
  - handoff
  - gate_regression

# It is the one writer of the deal stream: what people and sources send is written by it, under their name.
writes:
  - deal
  - evidence
  - activity
  - document
  - waiver
  - snooze
  - handoff
  - gate_regression
  - record

skills:
  - read_crm_export
  - read_transcript
  - extract_evidence
  - post_webhook

spawns: []
triggers: []
escalates: []

# A deal's score must not depend on how its rep is doing.
never:
  - read:adherence
  - write:adherence

budget:
  model_usd_per_day: 0
