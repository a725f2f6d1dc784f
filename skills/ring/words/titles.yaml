# A title keeps only the words in english.txt, in tags.yaml, in pulse.yaml and under `kept`.
kept: [
  re, fw, fwd, i, ok, vs, fyi, eod, eta, kpi, okr, qbr, rfp, rfi, sow, msa, nda, sla, uat, poc, mvp, roi, raid, pmo,
  ai, ml, llm, ui, ux, qa, ci, cd, crm, erp, sap, aws, gcp, azure, dns, vpn, tls, http, json, csv, pdf, html, oauth,
  monday, tuesday, wednesday, thursday, friday, saturday, sunday, january, february, july, september, october,
  november, december, app, apps, async, auth, backend, bugfix, changelog, cloud, config, cutover, dataset, datasets,
  dev, devops, docs, email, emails, frontend, golive, hotfix, internet, kickoff, login, logout, lookup, metadata,
  offsite, offline, onboarding, online, onsite, analytics, params, prep, prod, readme, readout, repo, reuse, retro,
  roadmap, rollback, rollout, runbook, scalability, stakeholder, stakeholders, timeline, timelines, triage, unicode,
  upload, uptime, webhook, webinar, website, workflow, workflows, workstream, postgres, kafka, docker, terraform,
  remediation, compliant, connector, connectors, ingest, ingestion, milestone, replatform, governance, deliverable,
  android, blockbuster, marathon, nationwide, oracle, paramount, scopes, treasury, visa,
  deliverables, scoping, resourcing, signup, middleware, telemetry, observability, provisioning, procurement,
]
# A number of one or two digits is kept after one of these, and nowhere else.
counted: [phase, sprint, week, wave, step, stage, round, release, version, tier, annex, part]
# With these a sum could be spelt out.
figures: [
  zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen,
  seventeen, eighteen, nineteen, twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety, hundred, thousand,
  million, billion, trillion, dozen, half, grand, dollar, euro, pound, cent, yen, franc, buck, quid,
]
# Up to three words before one of these may be an address.
streets: [street, st, road, rd, avenue, ave, lane, drive, boulevard, blvd, square, close, court, place, way, terrace]
# A title with one of these is about someone's private life, and none of it is kept.
private: [
  patient, diagnosis, diagnosed, sick, sickness, illness, surgery, hospital, medical leave, pregnant, pregnancy,
  maternity, paternity, bereavement, funeral, divorce, salary, salaries, payslip, disciplinary, grievance, dismissal,
  resignation, date of birth, DOB, SSN, passport, home address, password, passcode, cancer, prescription,
]
