# What buyers and sellers say, as regular expressions, in the files of this folder. Change `version` with any change
# to one of them that alters a finding.
#
# A pattern is matched at word boundaries against one sentence in plain form: lower case, contractions spelt out
# ("can not", "we are", "we would"), fillers dropped, numbers in digits. In a pattern,
#   <name>  stands for an entry of `words`,
#   " ~ "   for up to four words, and " ~~ " for up to twelve,
#   NAME    for a proper name (competitors only).
# A list of patterns means any of them. A rule holds when
#   say     matches, with no negation just before it or among its `(?:\w+ )` words,
#   and     matches too,
#   unless  does not match,
#   asked   names a question in the seller's turn before (a rule without `say` then takes the first sentence that fits).
version: cues-1

words:
  we: [we, our, us, i, my, me, ours]
  negation: [not, no, never, nobody, none, nothing, without, hardly, neither, nor, zero, less of]
  number:
    - '\d[\d,.]{0,12}[km]?'
    - 'a (?:couple|dozen|few)(?: of)?(?: hundred| thousand| million| dozen)?'
    - half a million
  amount:
    - '(?:[2-9]|\d[\d,.]{0,12}\d)[km]?'
    - (?:dozens|hundreds|thousands|millions) of
    - a couple (?:of )?(?:hundred|thousand)
  money:
    - '[$€£₹]\s?\d[\d,.]{0,12}[km]?'
    - '<number> (?:dollars|bucks|euros?|pounds|quid|grand|k|million|thousand|usd|eur|gbp)'
    - '\d[\d.]{0,12}[km]'
    - '\d[\d,]{0,12}[05]00'
    - (?:5|6|7)[ -]figures?
  share:
    - '\d[\d.]{0,12} ?(?:%|percent|per cent)'
    - '\d+ (?:basis )?points'
    - '\d+ (?:in|out of)(?: every)? \d+'
    - a (?:3rd|quarter|5th) of
    - half (?:of )?(?:our|my|the|their|his|her)
  span: ['(?:<number>|an?|half an?|several)(?: and a half)?(?: \w+)?[ -](?:minutes?|hours?|days?|weeks?|months?|ftes?)']
  per:
    - '(?:a|an|per|every|each|every single) (?:day|night|shift|week|month|quarter|year|season|time)'
    - annually
    - monthly
    - weekly
    - daily
  people:
    - employees|people|staff|staffers|workers|reps|agents|engineers|developers|technicians|techs|drivers|nurses|doctors
    - physicians|providers|clinicians|teachers|students|analysts|managers|users|seats|members|contractors|crews|attorneys
    - lawyers|accountants|operators|associates|volunteers|headcount|of us|full[ -]time
  places:
    - locations|sites|offices|stores|shops|branches|plants|factories|facilities|clinics|hospitals|schools
    - campuses|properties|buildings|units|restaurants|hotels|countries|states|regions|centers|centres|depots|teams|brands
    - trucks|vehicles|vans|beds|rooms|lines|machines|servers|customers|clients|accounts|patients|subscribers
  tools:
    - spreadsheets?|excel|google sheets|paper|email|erp|crm|database|legacy|on[ -]prem\w*|by hand|manually|manual
    - homegrown|shared (?:drive|folder|inbox)|systems?|software|platforms?|tools?|portal|scripts?|forms?
  approvers:
    - c[efiotrm]o|ciso|s?vp|vice president|president|board|committee|council|trustees|owners?|founders?|partners|boss
    - legal|counsel|lawyers?|procurement|purchasing|finance|infosec|security|compliance|leadership|executives?|execs?
    - director|head of \w+|general manager|steering group|chief \w+|superintendent|dean|provost|treasurer|management
  approves:
    - signs?(?! (?:in|on|up))|sign[ -]?off|signed off|signing off|signature|approves?|approved|approvals?|green[ -]?light
    - votes?|reviews?|bless\w*|ratif\w+|weighs? in|final (?:say|call|word|decision)|decides?|okays|redlines?|vets?
  hurts:
    - problems?|issues?|pain|painful|headaches?|nightmare|mess|messy|chaos|chaotic|bottlenecks?|backlogs?|struggl\w+
    - frustrat\w+|annoy\w+|miserable|brutal|terrible|awful|horrible|embarrass\w+|tedious|clunky|cumbersome|unreliable
    - broken|breaks|crash\w*|outages?|downtime|errors?|mistakes?|error[ -]prone|time[ -]consuming|inefficien\w+|rework
    - complain\w*|angry|furious|fed up|sick of|tired of|hates?|burn(?:ed|t|ing)? ?out|drowning|overwhelmed|swamped
    - delays?|delayed|late|slow|stuck|stall\w*|behind|wrong|inaccurate|inconsistent|out of date|outdated|fail\w*
    - miss(?:es|ed|ing)?|los(?:e|es|t|ing)|wast\w+|difficult|impossible|worse|challenges?|worr\w+|discrepanc\w+|quit\w*
  costs:
    - costs?|costing|los(?:e|es|t|ing|s|ses)|wast\w+|spend|spends|spent|spending|burn\w*|eats?|eating|ate|bleed\w*|leak\w*
    - pay|paying|paid|fines?|fined|penalt\w+|overtime|writ\w+[ -]offs?|wrote off|refunds?|chargebacks?|churn\w*|turnover
    - sav(?:e|es|ed|ing|ings)|free up|get back|on the table|missed|missing|extra|downtime|rework|scrap\w*|damages|credits
  month: ['january|february|march|april|may|june|july|august|september|october|november|december']
  weekday: ['(?:mon|tues|wednes|thurs|fri)day']
  soon:
    - <weekday>
    - today
    - tonight
    - tomorrow
    - this (?:afternoon|evening|week)
    - next week
    - the \d+(?:st|nd|rd|th)
    - end of (?:the )?(?:day|week)
  product:
    - it
    - this
    - that
    - whatever we \w+
    - anything we \w+
    - '(?:the|any|a) (?:new )?(?:solution|system|tool|vendor|platform|product|software|provider|supplier)'
  vendors:
    - vendors?
    - providers?
    - suppliers?
    - competitors?
    - alternatives?
    - options?
    - solutions?
    - products?
    - tools?
    - platforms?
    - firms?
    - companies
    - bids?
    - quotes?
  will: [i will, we will, i am going to, i can, let me, i would like to, i would love to]
  lead_in:
    - '(?:(?:so|and|but|well|okay|ok|oh|yeah|yes|yep|right|sure|honestly|actually|i mean|look|great|good|got it|now|then|alright|all right),? ){0,5}'
