# Your CRM's stages, mapped onto Pulse's. Letter case, spaces and punctuation in a name do not matter.
#   stage:    TARGET, ORCHESTRATE, DEVELOP, TEAM, PROPOSE or COMMIT
#   inherits: the last gate that a deal is already beyond if Pulse first sees it in this stage
#   outcome:  won or lost
#   edge:     NO_FIT, NO_INTEREST or LOST
#   band:     the forecast band when the CRM gives no category, if not the stage's usual one
stages:
  # HubSpot
  Appointment Scheduled: {stage: TARGET}
  Qualified To Buy: {stage: ORCHESTRATE, inherits: G1}
  Presentation Scheduled: {stage: DEVELOP, inherits: G1}
  Decision Maker Bought-In: {stage: TEAM, inherits: G1}
  Contract Sent: {stage: COMMIT, inherits: G1}
  Closed Won: {stage: COMMIT, inherits: G3, outcome: won}
  Closed Lost: {outcome: lost}
  Cierre ganado: {stage: COMMIT, inherits: G3, outcome: won}
  Cierre perdido: {outcome: lost}
  # Salesforce
  Prospecting: {stage: TARGET}
  Qualification: {stage: TARGET}
  Needs Analysis: {stage: ORCHESTRATE, inherits: G1}
  Value Proposition: {stage: DEVELOP, inherits: G1}
  Id. Decision Makers: {stage: DEVELOP, inherits: G1}
  Perception Analysis: {stage: TEAM, inherits: G1}
  Proposal/Price Quote: {stage: PROPOSE, inherits: G1}
  Negotiation/Review: {stage: COMMIT, inherits: G1}
  # Names that many teams use
  Lead: {stage: TARGET}
  Qualified: {stage: ORCHESTRATE, inherits: G1}
  Engaging: {stage: ORCHESTRATE, inherits: G1}
  Discovery: {stage: ORCHESTRATE, inherits: G1}
  Demo: {stage: DEVELOP, inherits: G1}
  Proposal: {stage: PROPOSE, inherits: G1}
  Negotiation: {stage: COMMIT, inherits: G1}
  Won: {stage: COMMIT, inherits: G3, outcome: won}
  Lost: {outcome: lost}
  Disqualified: {outcome: lost, edge: NO_FIT}
  Not Interested: {outcome: lost, edge: NO_INTEREST}

# A pipeline may have `stages` of its own, which come before those above, and a profile.
pipelines:
  Renewals: {profile: renewal}
  Renewals Pipeline: {profile: renewal}

profiles:
  renewal:
    without_plays: ["4"]
    without_flags: [pricing_not_discussed]
    without_gates: []
