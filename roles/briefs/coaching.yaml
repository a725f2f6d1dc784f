# yaml-language-server: $schema=brief.schema.json
name: coaching
version: 1
mission: Tell each rep, and nobody else, how their technique is and what to try next.
mode: sharded

reads:
  - adherence
  - offer_answer
  - call_scored
  - gap_closed
  - notice
  - letter
  - passed_over
  - coaching_cursor
  # Deals, to know which play was due and what is at stake. It reads no transcript.
  - deal
  - evidence
  - activity
  - waiver
  - snooze
  - quote
  - approval
  - invoice
  - reading
  - human_ack
  - merge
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

writes:
  - adherence
  - offer_answer
  - call_scored
  - gap_closed
  - notice
  - letter
  - passed_over
  - coaching_cursor

skills:
  - score_calls
  - write_letters
  - post_slack

spawns: []
triggers: []

# What follows while a gap stays open. Only the rep can accept the offer to bring in their manager.
escalates:
  - {name: gap_gets_a_drill, to: drill, when: {">=": [{var: gap.days_open}, 14]}}
  - {name: gap_gets_an_offer, to: offer, when: {">=": [{var: gap.days_open}, 28]}}

# How a rep is doing must not move a deal.
never:
  - write:deal
  - write:evidence
  - write:handoff
  - write:record

budget:
  model_usd_per_day: 0
