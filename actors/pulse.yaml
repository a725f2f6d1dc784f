# Dates with no time, and "today", are read in this zone.
time_zone: UTC

# 2: only evidence passes a gate. 1: a populated CRM property does too, and handoffs carry a warning.
conformance: 2

# The sales team. In a transcript these speakers are sellers, so --rep is not needed.
# people:
#   - {name: Ana Ruiz, email: ana@seller.example}
people: []

# What each source would have shown: calls, calendar, mail or crm. A flag about something missing
# is raised only while a source of that kind is sending heartbeats.
sources:
  grain: [calls]
  gong: [calls]
  fireflies: [calls]
  zoom: [calls]
  calendar: [calendar]
  mail: [mail]
  hubspot: [crm]
  salesforce: [crm]

# How many deal-health actors share the deals under `pulse serve`.
shards: 2
