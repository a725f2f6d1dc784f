# Which shipped agents run: deals (deal health and coaching), ring (see `ring` below), or both.
agents: [deals]

# Dates with no time, and "today", are read in this zone.
time_zone: UTC

# 2: only evidence passes a gate. 1: a populated CRM property does too, and handoffs carry a warning.
conformance: 2

# The team. In a transcript these speakers are sellers, so --rep is not needed. A deal's owner is matched by name or
# email. Roles: rep, manager, md, pm, am, deal_desk, operator. The first with a role fills it, unless the owner names
# another. `pulse access grant NAME` lets one of them sign in, and taking them out of this list ends that.
# people:
#   - {name: Ana Ruiz, email: ana@seller.example, manager: Mo Diallo}
#   - {name: Mo Diallo, role: manager}
#   - {name: Pat Lindqvist, role: pm}
people: []

# The company's own mail domains. Whoever has an address there is a seller. Those of the people above count too.
domains: []

# Services that `pulse serve` reads, and `pulse doctor` tests. Keys that end in _from name an environment variable.
# connections:
#   - {kind: hubspot, token_from: HUBSPOT_TOKEN}
#   - {kind: grain, token_from: GRAIN_TOKEN}
#   - {kind: calendar, name: calendar-ana, person: Ana Ruiz, url_from: ANA_CALENDAR_URL}
#   - {kind: docusign, secret_from: DOCUSIGN_CONNECT_KEY}
#   - {kind: leads, name: website, token_from: LEADS_TOKEN}
connections: []

# Messages to people. Nothing is posted until `send` is true, and `pulse messages` previews the managers'.
# `pulse slack manifest` prints the app to make. With `mode: http`, set `public_url` too.
# slack: {send: false, mode: socket, token_from: SLACK_BOT_TOKEN, app_token_from: SLACK_APP_TOKEN}
slack: null

# The ring serves one principal, who leads a customer engagement. Scouts ship switched off: one sweeps only when
# `enabled` and its own switch are both true.
# ring:
#   principal: {name: Noor Haddad, addresses: [noor@seller.example], time_zone: Europe/London}
#   stakeholders:
#     - {name: Ines Moreau, addresses: [ines@acme.example], weight: 5, customer: Acme}
#   team:
#     - {name: Ivo Marsh, addresses: [ivo@seller.example], logins: [ivo-m], pod: Data}
#   pods:
#     - {name: Data, words: [lakehouse], areas: ['Acme\Data'], repositories: [acme-data]}
#   customers:
#     - {name: Acme, domains: [acme.example]}
#   scouts: {enabled: false, signal-scout: false, backlog-sentinel: false, pipeline-watcher: false,
#            reuse-scout: false, intake-triage: false}
#   sources:
#     files: [~/ring/mail]
#     graph: {tenant: seller.example, client_id: 0f6c..., secret_from: GRAPH_CLIENT_SECRET, user: noor@seller.example}
#     azure_devops: {url: "https://dev.azure.com/seller", project: Acme, token_from: AZURE_DEVOPS_TOKEN}
#     github: {organisation: seller, token_from: GITHUB_TOKEN}
ring: null

# The days that count while a handoff waits for its answer.
working_days: [mon, tue, wed, thu, fri]
holidays: []

# The month in which the fiscal year starts. FY2028 is the one that ends in 2028, or with `named_for: start`, starts then.
fiscal_year: {starts: jan, named_for: end}

# What each of the people is to close in a year (FY2027), a quarter (FY2027-Q1) or a month (2027-03).
# A manager's quota is their team's, and the MD's the company's. Without one, it is the sum of those below.
# quotas:
#   - {person: Ana Ruiz, period: FY2027, amount: 1200000, currency: USD}
quotas: []

# What each source would have shown: calls, calendar, mail or crm. A flag about something missing
# is raised only while a source of that kind is sending heartbeats. To retire a source, give it [].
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
# And how many coaching actors share the reps.
coaching_shards: 1

# How much memory each shard may keep deals in. The least recently used go first.
deal_cache_mb: 768

supervision:
  # An actor that does not answer for this long, or makes no progress for three times as long, is replaced.
  hung_after_s: 10
  # Past this many restarts in the window, the supervisor escalates and starts no more until `pulse resume`.
  restarts: 30
  restart_window_s: 300
  standbys: 1

# Where to post events as they happen. The URL is read from the environment variable that `url_from` names.
# webhooks:
#   - {name: ops, url_from: OPS_WEBHOOK_URL, events: [handoff, supervisor_escalation], per_minute: 60}
webhooks: []
