# yaml-language-server: $schema=../brief.schema.json
name: architect
version: 1
mission: Take a few architecture decisions at a time through review, compliance and the principal's ack.
mode: single
code: actors.ring.architect.agent:Architect

reads:
  - architect.*
  - chief-of-staff.routed
  - reviewer.verdict
  - compliance-checker.verdict

writes: [
  architect.propose, architect.edit, architect.prioritise, architect.submit, architect.answer, architect.ratify,
  architect.reject, architect.text, architect.stage, architect.status, architect.placed, architect.asked,
  architect.answered, architect.checked, architect.decision, architect.captured, architect.symptom, architect.diagnosed,
  architect.tested, architect.result, architect.plan, architect.planned,
]

skills: [post_webhook]
spawns: [reviewer, compliance-checker]

escalates:
  - {name: compliance_blocked, to: principal, when: {"==": [{var: adr.compliance}, blocked]}}
  - {name: compliance_undetermined, to: principal, when: {"==": [{var: adr.compliance}, regulatory-undetermined]}}
  - {name: risk_crosses_pods, to: principal, when: {">=": [{var: risk.pods}, 2]}}
  - {name: hypotheses_failed, to: principal, when: {">=": [{var: case.failed}, 3]}}
  - {name: rejected_twice, to: principal, when: {">=": [{var: adr.rejections}, 2]}}
  - {name: collision, to: principal, when: {">": [{var: proposal.collisions}, 0]}}
  - {name: too_many_adrs, to: principal, when: {var: adr.waiting}}

# It does not triage, read the inbox, draft outbound messages, own the customer, or pass its own checks.
never:
  - read:chief-of-staff.signal
  - read:chief-of-staff.brief
  - write:chief-of-staff.*
  - submit:*
  - write:reviewer.*
  - write:compliance-checker.*

params:
  max_open: 3

  # Earlier work matches if this share of the shorter text's words is in the other, and two words at least.
  matches_from: 0.3
  matches_kept: 5
  signal_days: 90
  # Two ADRs ask the same question if their titles share this much.
  collides_from: 0.6

  # A sprint keeps this share of its capacity free, and gives each of the pod's open ADRs these points.
  reserve: 0.2
  adr_points: 2
  # For this long, another pod's plan counts as its promise.
  plan_days: 21

  hypotheses: 5
  # A change this recent is a hypothesis of its own.
  recent_days: 14
  suspects:
    - says: A release or a change of configuration broke it.
      test: Compare the onset with the deployment log, and roll back one instance.
      cues: [deploy, deployed, deployment, release, upgrade, upgraded, rollout, regression, since, config]
      weight: 1.4
    - says: A credential, certificate or permission has expired or changed.
      test: Check expiry dates and recent role changes, and try the call with a fresh credential.
      cues: ["401", "403", unauthorised, unauthorized, forbidden, denied, token, certificate, TLS, login, sign in, SSO, expired]
      weight: 1.2
    - says: A service that it depends on is slow or down.
      test: Trace one failing request, and call each dependency directly.
      cues: ["502", "503", "504", timeout, time out, times out, timed out, timing out, unavailable, gateway, upstream, vendor]
      weight: 1.2
    - says: The data coming in has changed shape.
      test: Compare a failing record with a good one, and the source's schema with last week's.
      cues: [schema, column, "null", parse, parsing, format, encoding, mapping, import, validation, missing]
      weight: 1.1
    - says: A pool, queue, disk or memory limit is exhausted.
      test: Chart connections, queue depth, memory and disk against the failures.
      cues: [memory, OOM, disk, pool, connection, peak, under load, queue, restart, crash, crashes, leak]
      weight: 1.1
    - says: A quota or rate limit is being hit.
      test: Count throttled responses by the minute, and compare the traffic with the quota.
      cues: ["429", throttled, throttling, quota, rate limit, burst, too many requests]
    - says: A query has slowed as the data grew.
      test: Read the plan of the slowest query, and check its indexes and statistics.
      cues: [slow, slower, latency, query, queries, database, report, index, SQL]
    - says: A retry or a race does the same work twice.
      test: Follow one affected id through the logs, and send the same request twice at once.
      cues: [duplicate, duplicated, twice, intermittent, intermittently, sometimes, flaky, deadlock, retry, out of order]
    - says: A cache or a replica is serving old data.
      test: Read the same record from the source and through the cache, and check the replication lag.
      cues: [stale, cache, cached, outdated, out of date, refresh, replica, lag, inconsistent]
    - says: A network rule, proxy or DNS record is in the way.
      test: Resolve the name and connect from the failing host, then from one that works.
      cues: [DNS, firewall, proxy, VPN, unreachable, connection refused, region, subnet]
    - says: A schedule, clock or time zone is off.
      test: Compare the failures' times with the job schedule, in UTC and in local time.
      cues: [midnight, nightly, overnight, month end, time zone, timezone, daylight saving, cron, every morning]
