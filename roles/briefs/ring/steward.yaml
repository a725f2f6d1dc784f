# yaml-language-server: $schema=../brief.schema.json
name: steward
version: 1
mission: Watch the peers by their counts and costs alone, and have one that degrades rotated.
mode: single
code: actors.ring.steward.agent:Steward

reads:
  - steward.*
  - run  # Every agent's runs and self-flags.
  - model_call
  - model_usage
  - chief-of-staff.brief_made
  - chief-of-staff.brief_read

writes:
  - steward.rotation_request
  - steward.rotation_opened
  - steward.step
  - steward.snapshot
  - steward.disposal
  - steward.correction
  - steward.phase_proposed
  - steward.phase_acked
  - steward.phase_begun

skills: [audit, review_trends, correct, post_webhook]

# Add an agent of your own here to have it watched too.
rotates: [chief-of-staff, architect]

triggers:
  - {cron: "7,22,37,52 * * * *", skill: audit}
  - {cron: "30 6 * * *", skill: review_trends}

escalates:
  - {name: peers_degrade_together, to: principal, when: {">=": [{var: peers.degraded}, 2]}}
  - {name: phase_boundary, to: principal, when: {var: phase.boundary}}
  - {name: smoke_test_failed, to: principal, when: {var: rotation.failed}}
  - {name: cost_off_baseline, to: principal, when: {">=": [{var: cost.off_baseline}, 0.2]}}
  - {name: briefs_unread, to: principal, when: {"<": [{var: briefs.read_rate}, 0.7]}}

never:
  - read:chief-of-staff.signal
  - read:chief-of-staff.routed
  - read:architect.*
  - read:artifact
  - read:document
  - read:evidence
  - rotate:steward
  - spawn:*

params:
  # Soft signals: more turns than this since the last rotation, this many repeated or rejected outputs, or a hint.
  turns: 150
  turns_by_role: {architect: 250}
  drift: 3
  phases: [pilot, scale, transform]
  # Each of the last `cost_days` is held against the mean of the `baseline_days` before, or `baseline_usd` if given.
  cost_days: 3
  baseline_days: 14
  read_days: 7
