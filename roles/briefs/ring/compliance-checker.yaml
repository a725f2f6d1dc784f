# yaml-language-server: $schema=../brief.schema.json
name: compliance-checker
version: 1
mission: Hold an ADR on a regulated surface until a named person has answered its compliance checklist.
mode: short_lived
code: actors.ring.architect.checkers:ComplianceChecker

reads: [architect.stage, architect.text, architect.placed, architect.status, architect.asked, architect.answered, architect.checked]
writes: [compliance-checker.verdict]
skills: [check, post_webhook]

never:
  - read:artifact
  - write:architect.*
  - submit:*
  - spawn:*

params:
  # An ADR is regulated if it has one of these names or phrases, in any case, or its plural.
  surfaces:
    consumer health: [patient, health data, health record, health claim, PHI, HIPAA, adverse event, pharmacovigilance]
    HCP: [healthcare professional, health care professional, healthcare provider, physician, prescriber, pharmacist, clinician]
    OTC: [over-the-counter, non-prescription, drug facts]
    GxP: [GMP, GLP, GVP, GAMP, good clinical practice, good manufacturing practice, 21 CFR, Part 11, Annex 11, clinical trial, batch record, validated system]

  # A starting point, and not legal advice: have your quality team edit it. One no blocks the ADR.
  checklist:
    - {id: data, asks: "Is the regulated data identified, with where it is kept and for how long?"}
    - {id: access, asks: "Is access to it limited to named roles, and logged?"}
    - {id: owner, asks: "Has the customer's quality or regulatory owner seen this decision?"}
    - {id: consent, asks: "Is there consent, or another lawful basis, for this use of personal data?", surfaces: [consumer health, HCP]}
    - {id: safety, asks: "Would a report of an adverse event still reach the safety team in time?", surfaces: [consumer health, OTC]}
    - {id: claims, asks: "Does product content still pass medical, legal and regulatory review?", surfaces: [consumer health, HCP, OTC]}
    - {id: validation, asks: "Is the effect on the validated state assessed, under change control?", surfaces: [GxP]}
    - {id: audit-trail, asks: "Do records and signatures keep a complete audit trail?", surfaces: [GxP]}
