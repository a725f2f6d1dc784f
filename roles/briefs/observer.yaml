# yaml-language-server: $schema=brief.schema.json
name: observer
version: 1
mission: Find what the ledger cannot record by itself, such as silence, and ask deal-health to look at what is overdue.
mode: single

reads:
  - record
  - source_heartbeat
  - crm_export
  - stage_durations
  - observer_finding
  - observer_heartbeat
  - value_measured

writes:
  - observer_finding
  - observer_heartbeat
  - value_measured

skills:
  - observe
  - post_webhook

spawns: []

triggers:
  - {cron: "30 2 * * *", skill: observe}

escalates: []

never:
  - write:evidence
  - write:handoff
  - read:adherence

budget:
  model_usd_per_day: 0
