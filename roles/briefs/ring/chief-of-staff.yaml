# yaml-language-server: $schema=brief.schema.json
name: chief-of-staff
version: 1
mission: Turn the principal's day of signals into two short briefs, and send nothing without their sign-off.
mode: single
code: actors.ring.chief_of_staff.agent:ChiefOfStaff

reads: [chief-of-staff.*]

writes:
  - chief-of-staff.signal
  - chief-of-staff.routed
  - chief-of-staff.brief
  - chief-of-staff.brief_made
  - chief-of-staff.brief_read

skills: [post_webhook]
