# yaml-language-server: $schema=../brief.schema.json
name: intake-triage
version: 1
mission: Read the intake channels, and send what mentions a customer to the architect.
mode: short_lived
code: actors.ring.scouts.cage:IntakeTriage

reads: [intake-triage.watermark]
writes: [intake-triage.watermark]
submits: [chief-of-staff.signal]
skills: [sweep, post_webhook]

never: ["spawn:*", "read:chief-of-staff.*"]

# Its switches are in pulse.yaml. Set the price to what a request costs you: the breakers count by it.
params:
  budget_s: 300
  usd_per_request: 0.0005
  usd_per_utc_day: 10
  usd_per_24_hours: 15
