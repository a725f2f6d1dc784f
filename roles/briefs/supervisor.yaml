# yaml-language-server: $schema=brief.schema.json
name: supervisor
version: 1
mission: Keep one live writer on every partition, and keep the workspace's own stream.
mode: single

reads:
  - source_heartbeat
  - crm_export
  - crm_people
  - source_cursor
  - unplaced
  - dequeued
  - configured
  - stage_durations
  - backtest
  - trigger_set
  - trigger_fired
  - ledger_fault
  - forecast_digest
  - supervisor_escalation
  - supervisor_resumed
  - failover
  - forgotten
  - erasure
  - record

writes:
  - source_heartbeat
  - crm_export
  - crm_people
  - source_cursor
  - unplaced
  - dequeued
  - configured
  - stage_durations
  - backtest
  - trigger_set
  - trigger_fired
  - ledger_fault
  - forecast_digest
  - supervisor_escalation
  - supervisor_resumed
  - failover

skills:
  - measure_stages
  - verify_chain
  - write_forecast
  - post_webhook

spawns: ["*"]

triggers:
  - {cron: "15 2 * * *", skill: measure_stages}
  - {cron: "45 3 * * 0", skill: verify_chain}
  - {cron: "0 7 * * 1", skill: write_forecast}

escalates: []

never:
  - write:evidence
  - write:handoff
  - read:adherence

budget:
  model_usd_per_day: 0
