# An item gets a tag if it has one of these words or phrases, in any case, or its plural. An entry of up to three
# capitals matches only in capitals. `ring.tag_words` in pulse.yaml adds to them.
regulatory: [
  GxP, GMP, GCP audit, GLP, GVP, GAMP, good clinical practice, FDA, EMA, MHRA, HIPAA, GDPR, HCP, OTC, CAPA, PHI,
  21 CFR, Part 11, Annex 11, regulatory, regulator, regulated, consumer health, healthcare professional,
  over-the-counter, pharmacovigilance, adverse event, clinical trial, audit trail, computer system validation,
  validated system, data integrity, warning letter, product recall, data breach,
]
technical: [
  architecture, ADR, API, SDK, SSO, ETL, SQL, schema, database, latency, throughput, integration, migration, deployment,
  data pipeline, data model, Kubernetes, cluster, encryption, authentication, endpoint, infrastructure, refactor, outage,
  stack trace, timeout, cache, design review, lakehouse, microservice, failover, bug,
]
risk: [
  risk, blocker, blocked, slip, slipped, slipping, delay, delayed, overdue, escalate, escalated, escalation, outage,
  incident, breach, concern, concerned, unhappy, complaint, behind schedule, over budget, churn, showstopper,
]
action: [
  please, can you, could you, would you, need you to, action required, action item, follow up, follow-up, deadline,
  ASAP, urgent, waiting on you, your review, reminder,
]
decision: [
  decision, decide, decided, approve, approval, sign off, sign-off, signoff, go/no-go, your call, choose between,
  which option, trade-off,
]
steering: [steering committee, steering group, steering board, steerco]
sync: [sync, stand-up, standup, check-in, catch-up, one-to-one]
