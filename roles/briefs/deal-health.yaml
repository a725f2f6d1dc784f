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
  - quote
  - approval
  - invoice
  - reading
  - note
  - human_ack
  - migration
  - merge
  - review
  - handoff
  - gate_regression
  - gate_migrated
  - reopened
  - merged
  - ownership_moved
  - owner_changed
  - ack_request
  - escalation
  - unowned_escalation
  - rep_notice
  - concern_noted
  - band_noted
  - lead_opened
  - seeded
  - source_heartbeat
  - crm_export
  - stage_durations
  - value_measured

# It is the one writer of the deal stream: what people and sources send is written by it, under their name.
writes:
  - deal
  - evidence
  - activity
  - document
  - waiver
  - snooze
  - quote
  - approval
  - invoice
  - reading
  - note
  - human_ack
  - migration
  - merge
  - review
  - handoff
  - gate_regression
  - gate_migrated
  - reopened
  - merged
  - ownership_moved
  - owner_changed
  - ack_request
  - escalation
  - unowned_escalation
  - rep_notice
  - concern_noted
  - band_noted
  - lead_opened
  - seeded
  - record

skills:
  - read_crm_export
  - read_transcript
  - extract_evidence
  - read_calendar
  - read_hubspot
  - read_grain
  - read_docusign
  - read_leads
  - read_invoices
  - read_telemetry
  - post_webhook
  - post_slack

spawns: []
triggers: []

# The rep hears first. If it still holds after `grace_days` in predicates/people.json, it goes on.
escalates:
  - name: committed_deal_regressed
    to: manager
    when: {and: [{">": [{var: deal.regressed_gates}, 0]}, {"==": [{var: deal.forecast_category}, commit]}]}
  - name: contradictions
    to: manager
    when: {">=": [{var: deal.contradictions}, {var: param.contradictions_to_escalate}]}
  - name: large_deal_dropped
    to: manager
    when: {and: [{var: deal.top_tenth}, {">": [{var: deal.band_drop}, 0]}]}

# A deal's score must not depend on how its rep is doing.
never:
  - read:adherence
  - read:call_scored
  - read:gap_closed
  - read:letter
  - write:adherence

budget:
  model_usd_per_day: 0
