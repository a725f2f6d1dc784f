# yaml-language-server: $schema=brief.schema.json
name: supervisor
version: 1
mission: Keep one live writer on every partition, and keep the workspace's own stream.
mode: single

reads:
  - source_heartbeat
  - crm_export
  - configured
  - stage_durations
  - record

writes:
  - source_heartbeat
  - crm_export
  - configured
  - stage_durations

skills: []

spawns:
  - deal-health

triggers: []
escalates: []

never:
  - write:evidence
  - write:handoff
  - read:adherence

budget:
  model_usd_per_day: 0
