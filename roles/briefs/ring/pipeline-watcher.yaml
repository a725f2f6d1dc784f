# yaml-language-server: $schema=../brief.schema.json
name: pipeline-watcher
version: 1
mission: Read the territory's opportunities in Dataverse, and pass on summaries.
mode: short_lived
code: actors.ring.scouts.cage:PipelineWatcher

reads: [pipeline-watcher.watermark]
writes: [pipeline-watcher.watermark]
submits: [chief-of-staff.signal]
skills: [sweep, post_webhook]

never: ["spawn:*", "read:chief-of-staff.*"]

# Its switches are in pulse.yaml. Set the price to what a request costs you: the breakers count by it.
params:
  budget_s: 300
  usd_per_request: 0.0005
  usd_per_utc_day: 10
  usd_per_24_hours: 15
