# What buyers and sellers say, as regular expressions. Change `version` with any change that alters a finding.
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

# Sentences that say nothing about the buyer's own present, whichever field they seem to fit.
guards:
  question:
    - '\?\W*$'
    - ^<lead_in>(?:can|could|would|will|do|does|did|is|are) (?:you|your|it|that|this|there|we)
    - ^<lead_in>(?:how|what|when|why|who) (?:do|does|did|would|will|is|are|much|many|long|about)
    - (?:i am|i was|just) (?:wondering|curious)
  hypothetical:
    - what if|suppose|supposing|imagine|hypothetical\w*|in theory|let us (?:say|assume)|for the sake of|pretend|someday|some day|god forbid
    - ^<lead_in>say (?:we|it|i|you|the|a|some\w*)
    - if ~ (?:ever|were to|had been)
    - would have been
  conditional:
    - ^<lead_in>(?:if|unless|in case|assuming)
    - if ~~ (?:would|could|might)
    - (?:would|could|might) ~~ if
    - (?:would|could|might|may) (?:be|become|get|cause|end up)
  other_company:
    - (?:friend|buddy|neighbou?r|cousin|brother|sister|peer|counterpart|colleague)s? (?:of mine|at|over at|who|works|runs|told)
    - my (?:friend|buddy|neighbou?r|cousin|brother|sister|wife|husband|son|daughter|kids?|mom|mum|dad|mother|father)
    - (?:my|a|her|his) (?:last|previous|old|former|prior) (?:company|job|employer|place|firm|shop|role|life|gig)
    - where i (?:used to work|worked|was before)
    - (?:another|other|some|most|lot of) (?:companies|company|businesses|organi[sz]ations?|firms?|shops?|places?) (?:i know|we know|in|down|have|had|has|that|got|lost|struggle)
    - (?:competitor of ours|1 of our competitors|our competitors?) ~ (?:had|got|lost|was|were|went|paid)
    - (?:i|we) (?:read|heard) (?:about|of|that|somewhere)
    - (?:down|across) the (?:road|street)|in the news|horror stor\w+
  sellers_claim:
    - you (?:guys )?(?:said|say|claim\w*|mentioned|promised|told|quoted|are saying|are telling)
    - your (?:\w+ )?(?:website|deck|slides?|case stud\w+|brochure|proposal|quote|price|pricing|numbers?|customers?|clients?|calculator|estimate)
    - according to (?:you|your)
  solved:
    - (?<!am )(?<!are )(?<!is )(?<!get )used to
    - '(?<!not )(?<!never )(?<!be )(?<!get )(?<!it )(?<!this )(?:fixed(?! (?:fee|price|cost|rate))|solved|resolved|sorted(?: out)?|cured|licked)'
    - (?:gone|went) away|under control|behind us|taken care of|cleaned (?:it|that) ~ up|in the past|years ago|back then
    - (?:not|no longer) ~ (?:an?|the|our|my) (?:\w+ )?(?:issue|problem|concern|big deal|pain|worry)
    - (?:is|are|works?|went|been) (?:\w+ )?(?:fine|great|smoothly)
    - no (?:\w+ )?(?:complaints?|issues?|problems?|trouble)|not anymore|not any more|(?:pretty|very|quite|are|am) happy with
  small_talk:
    - weather|traffic|commute|vacation|honeymoon|wedding|birthday|dog|cat|puppy|toddler|soccer|football|golf|my flight
    - (?:my|your|the) (?:audio|mic|microphone|camera|headset|headphones|wi-?fi|connection|internet|video)
    - on mute|hear (?:me|you)|your screen|you (?:froze|cut out|broke up)|running late|(?:i am|we are) (?:\w+ ){0,3}late|lost you|i missed (?:that|what|the last)
    - ^<lead_in>(?:sorry|apologies|thanks|thank you|no problem|no worries)
    - 'hard stop at|have to (?:jump|drop|run)(?: off| at| in|\W*$)|my (?:next|last) (?:call|meeting)'

turns:
  # An answer that opens so turns down what the seller suggested.
  denial:
    - '^<lead_in>(?:no|nope|nah|not really|not at all|not particularly|not much|not yet|nothing|none|never|just you|just you guys|only you)(?:\W*$|,| really)'
  # Too empty to stand as an answer.
  evasive:
    - (?:do|would) not (?:really )?(?:know|remember|have a number|have that)|not sure|no idea|hard to say|could not (?:tell you|say)
    - good question|let me (?:think|check|look|see)|have to (?:check|ask|look|think)|get back to you|rather not
    - ^<lead_in>(?:that|this|it) (?:sounds|looks|makes|works|would|is (?:fine|good|great|right|fair))
    - you|your|i will (?:send|get|share|forward)|i will let \w+|^<lead_in>(?:where (?:do i|to) (?:start|begin)|a (?:few|couple of) things|\d things)
  # After another company's story, these go on telling it.
  same_story: ['^<lead_in>(?:they|their|he|she|it|that)']
  takes_back: ['^<lead_in>(?:that|it|this|not)|(?:fixed|solved|resolved|sorted) (?:it|that|this)']
  bare_question:
    - ^<lead_in>(?:is|does|do|has) (?:that|this|any of that|you (?:see|get|have) (?:that|any))|sound familiar|same for you|how about you
  pricing:
    - (?:your|our|the|list|per \w+) pric(?:e|es|ing)(?! of)|(?<!gas )pricing|priced|price (?:is|point|tag|range)|on price|discount (?:if|for|of)
    - '(?:what|how much) (?:does|would|will|is) (?:it|this|that|all this)(?: all| going to)? (?:cost|run)(?: us| me)?(?! you)\W*$'
    - (?:your|our|the|a|detailed|written) quote|(?:license|licence|subscription|setup|implementation|flat|annual) (?:fees?|costs?)
    - <money> ~ (?:per|a) (?:user|seat|license|licence)|what is the (?:investment|cost)\W*(?:$|for)|idea of the cost|(?:proposal|quote|contract) (?:shows|says|is for) ~ <money>
  seller_price:
    - '(?:it is|that is|comes to|runs|looking at|starts at|would be|we charge|for your \w+) ~ <money> (?:<per>|per \w+|all in)'

# A call is of another kind when two of its cues are heard, and more of them than of `sales`.
calls:
  sales:
    - demo
    - pricing|budget
    - proposal|quote
    - procurement|sign[ -]?off
    - evaluating|other vendors|competitors?
    - pilot|proof of concept
    - business case|roi
    - renewal|upgrade
  support:
    - (?:ticket|case|reference) (?:number|id)|your (?:ticket|case)|(?:this|the) ticket
    - (?:calling|contacting|reached|this is) ~ (?:support|help ?desk|customer service)|(?:from|with|in) (?:\w+ )?support
    - error (?:message|code)|(?:an|the|this) error (?:says|that says)|getting an error
    - (?:clear|clearing) (?:your|the) (?:cache|cookies)|incognito|hard refresh|private window
    - (?:reset|resetting) (?:your|the|my) password|locked out|can not (?:log|sign) in
    - try (?:it |that )?(?:again|now|logging|signing|restarting|refreshing)|log (?:out|back in)
    - reproduce|troubleshoot\w*|known (?:issue|bug)|workaround|escalate (?:this|it)
    - (?:what|which) (?:browser|version)|send ~ (?:screenshot|logs)
    - anything else i can help|how can i help|short survey
    - stopped working|(?:it|that) (?:is working|works) now|that (?:worked|fixed it|did it)
  recruiting:
    - (?:your|my) (?:resume|résumé|cv|application|portfolio)
    - salary (?:expectations?|range)|compensation|base salary|the base is|equity
    - (?:this|the) (?:role|position|opening)
    - hiring manager|(?:i am|as) (?:a|the) recruiter|talent team
    - notice period|weeks notice|give notice|(?:could|can) you start
    - (?:next|2nd|final|1st) round|interview (?:process|loop|panel)|take[ -]home|phone screen
    - (?:your|my) (?:background|career|current (?:role|job|employer))
    - why (?:are )?you ~ (?:leave|leaving|a move)|interviewing|other offers?|next role
    - relocat\w+|work authori[sz]ation|visa sponsorship

# A seller's sentence is a question if it matches this. A name with a slash is a kind of the technique before the slash.
asking:
  - '\?\W*$'
  - (?:tell|walk|talk|take) (?:me|us) (?:through|about|more|a (?:bit|little)|how|what)|help me understand|give me (?:a sense|an idea|a picture|the lay)
  - (?:love|like|want|curious) to (?:hear|know|understand)|i am curious|^<lead_in>describe
  - ^<lead_in>(?:how (?:many|much|often|long|do|does|are)|(?:what|who|when|where) (?:is|are|do|does|else|would)) ~~ your?
not_asking:
  - 'hear me|see (?:my|the|this|that)(?: screen)?\W*$|(?:that|this|it) makes? sense|^<lead_in>makes? sense|sound (?:good|okay|ok|right|fair)|how are you\W*(?:doing|today)?\W*$|how have you been|how was (?:the|your)'
  - 'weekend|good time|any questions|is that (?:about )?(?:right|fair|correct|accurate)|did i miss|(?:does|would|will) ~ work(?: for you| for everyone)?\W*$(?<!ow does that work\?)(?<!ow does it work\?)'
  - (?:can|could|shall|should|may) (?:we|i) (?:\w+ )?(?:schedule|book|set up|get|grab|find|show|share|send|walk|record|start)|mind if

# The first that fits a sentence names it.
questions:
  ask.decision/competitors:
    - say:
        - (?:looking|talking|speaking|evaluating|considering|comparing|looked|talked|spoken) ~ (?:anyone|anybody|anything|someone|who|what) else
        - (?:who|what|anyone|anybody) else ~ (?:looking|talking|speaking|evaluating|considering|running|picture|mix|table|list|bidding)
        - other <vendors>|alternatives?|competit\w+|up against|short ?list|the others|just us|only (?:ones?|1)|build\w* ~ (?:in[ -]house|yourselves|internally)
        - (?:anyone|anybody) else\W*$|who else is (?:in|on) (?:it|there)|shopping around
        - (?:looked|looking|talked|talking) (?:at|to) (?:any|other)\w*|in the (?:running|mix|race)|who (?:is|are) the (?:other|competition)|(?:what|how) (?:are|do) ~ compar\w+
  ask.decision/criteria:
    - say:
        - criteria|requirements?|must[ -]haves?|deal[ -]?breakers?|non[ -]?negotiables?|scorecard|insist\w*|(?:matters?|important) (?:the )?most|most important
        - (?:you|they) ~ (?:looking|look) for|need(?:s|ed)? to (?:see|be true)|(?:have|has|need|needs) to (?:do|have)\W*(?:$|for|to)
        - how (?:will|would|do|are) ~ (?:choose|pick|compare|evaluate|judge|scor\w+)|what ~~ (?:choose|pick|win|decide between|make the ~ decision)
        - what ~ (?:have|has|need|needs) to (?:do|have|be able|show|prove)|(?:good|success) looks? like|what ~ care about|judg\w+|(?:rule|knock) ~ out|wish ?list
  ask.decision/process:
    - say:
        - who ~~ (?:involved|signs?|approves?|decides?|decision|weigh\w* in|a say|final say|budget|convinc\w+|on board|in the room|needs? to)
        - (?:decision|approval|buying|purchasing|procurement|evaluation|signing|formal)(?:[ -]making)? (?:process|path|chain|steps|makers?)
        - sign[ -]?off|signature|get\w* (?:decided|signed|bought|funded)|procurement|security review|legal (?:review|side)|where are you in the process
        - (?:how|when) ~~ (?:buy|bought|purchase\w*|decision|decide)|between (?:now|here) and|budget (?:for this|approved|set aside|allocated)|is there (?:a )?budget
        - (?:something like this|this|a deal|a purchase) ~ approved
        - who else ~~ (?:see|look|review|care|talk|room|loop|part of|say)|(?:anyone|anybody) else ~ (?:needs?|has to|have to|involved|weigh)|(?:whose|your) (?:call|decision|budget)
        - what (?:happens|comes) (?:next|after) ~ your (?:side|end)|(?:steps|process|path) ~ (?:from here|to (?:get|a) ~ (?:yes|contract|done|signed))|(?:board|committee|legal|c[efiot]o) ~ (?:need|have to|want|approve|vote)
  ask.criticalEvent:
    - say:
        - deadlines?|time ?lines?|time ?frames?|timing|urgen\w+|why ~ now|by when|go[ -]live|(?:a|any|the|that|target|hard) date|clock|forcing
        - when ~~ (?:live|in place|running|switched|done|ready|implemented|rolled out|renew\w*|expire\w*|end|ends|due|need)
        - what happens if ~~ (?:miss\w*|slips?|not|nothing)|how soon|driving (?:this|the|that)|what changed|(?:chance|could|can) ~ (?:extend|moves?|slips?)
        - (?:tied|pegged) to|(?:working|racing|building) (?:towards?|against|back from)|(?:still|on track) ~ (?:for|on|by) <month>|is <month> still|renewal|(?:contract|lease|agreement) ~ (?:up|end|expire)|how (?:firm|hard|fixed) is|(?:do|did) nothing|any (?:rush|pressure)
  ask.impact:
    - say:
        - cost(?:s|ing)?|impact\w*|dollars?|quantif\w+|put a (?:number|figure)|(?:a|any) (?:number|figure) (?:on|for|attached)|worth|in (?:money|revenue)|financially|add up to|translate
        - how (?:much|many) ~ (?:time|hours|money|revenue|days)|how (?:much|many) ~~ (?:los\w+|wast\w+|spend\w*|miss\w*|sav\w+|late|fail\w*|wrong)
        - how often ~~ (?:that|this|happen\w*)|what (?:does|did|would|has) (?:that|it|this) (?:\w+ )?(?:do|done|mean|meant) (?:to|for)|affect\w*|knock[ -]on|consequences?|run you
        - adds? up|how long (?:does|did) (?:that|it|this|each|\w+) ~ take|(?:have|did|do) you ~ los[et]|(?:get|win) back|in (?:numbers|hours|real terms)|ballpark|how (?:bad|big a)|what ~ (?:spend\w*|paying|los(?:e|ing))|price tag on|the damage|what (?:percent\w*|share|fraction)
  ask.pain:
    - say:
        - problems?|issues?|pain\w*|hurts?|challeng\w+|frustrat\w+|struggl\w+|headaches?|broken|break\w*|bottlenecks?|friction|trouble|bother\w*|bugs you|annoy\w+
        - hardest|worst|toughest|not working|go(?:es)? wrong|falls? (?:down|apart|short|over)|up at night|worr\w+|gets? in the way|slow\w* ~ down|complain\w*|stuck
        - magic wand|could (?:fix|change)|what (?:prompted|made you|brought you)|what ~ causing|how is that (?:going|working)
        - driv\w+ ~ (?:nuts|crazy|mad)|(?:do not|not) (?:you )?like about|hate|dread|wish|(?:something|anything) you (?:deal|run into)|falls? (?:\w+ )?through|(?:gets?|is) (?:\w+ )?(?:hard|messy|ugly|tricky|difficult)|what is (?:wrong|missing)|gaps?|downside|why (?:are you )?(?:look\w*|chang\w+|switch\w*)
  ask.situation:
    - say:
        - how (?:many|big|large)|what size|volumes?|headcount|(?:tech|your) stack|(?:your|current) (?:\w+ )?set ?up|(?:are|is) ~ (?:set up|structured|organi[sz]ed)
        - (?:what|which) ~~ (?:use|using|running|run on|in place)|(?:what|which) (?:\w+ )?(?:systems?|tools?|software|platforms?)
        - (?:how|what|who|where) ~~ (?:today|currently|right now|at the moment|these days)
        - (?:about|of|through) ~ (?:company|business|team|operation|organi[sz]ation|process|workflow|role|environment|setup)
        - (?:walk|talk|take) (?:me|us) through|(?:team|process|day|operation|workflow) looks? like|how (?:do|does|are) ~ (?:handl\w+|manag\w+|track\w*|work|get done)|who (?:handles|does|owns|manages)
        - 'what are you (?:guys )?on|who is (?:doing|handling|running|on the)|in[ -]house|outsourc\w+|(?:team|work|org) ~ (?:split|divided|laid out)|what (?:do|does) (?:you|your \w+|the company)(?: guys| all)? (?:do|make|sell)|(?:do|are) you (?:guys )?(?:\w+ )?(?:use|using|run|running|track\w*)'
        - how (?:do|does|are|is) (?!you doing|it going|that sound|this look|that look|everyone|everything|life|your day)\w+ ~~ (?:get|gets|getting|come|comes|go|goes|done|made|built|scheduled|stored|sent|do (?:that|it))|where (?:do|does) ~ (?:live|go|sit|come from|end up)
      unless: ['help you|discuss|cover|get out of|your time']

techniques:
  agenda:
    - say:
        - agenda|(?:plan|goal|idea|aim) (?:for|of) (?:today|this call|the call|the next)|here is (?:the plan|how i)|game plan
        - (?:i thought|i figured|i was thinking|i was hoping|i would like|i would love|i want|i wanted|i am hoping|my plan) ~~ (?:today|questions|cover|start|1st|walk|go through|hear|spend) ~~ (?:then|at the end|after that|finally|next steps)
        - what i (?:was thinking|thought|had in mind|would like to do|want to do|propose) ~~ (?:questions|cover|start|walk|go through|hear)
        - (?:i thought|i figured|i was thinking|i was hoping|i propose) (?:we|i) (?:would|could|will) ~ (?:spend|start|take|use|go|walk|run|cover|ask|do)
        - here is what i (?:would like|want|was hoping|thought|had)(?! to (?:send|propose))|\d (?:things|items|topics) (?:for|on the list|to cover|today)|use (?:the|our|this) (?:time|half hour|hour|\d+ minutes)|the plan is ~~ then
        - (?:i have|i had|i have got|there are) (?:\d|a few|a couple of) things|(?:like|want|wanted|hoping) to (?:cover|get through|accomplish) today
        - (?:today|this call),? ~ (?:i|we) (?:will|want|would like|are going|am going|thought)
      unless: [send ~ agenda]
  summarize:
    - say:
        - (?:play|read|repeat|say|reflect) (?:it|that|this) back|play back|to (?:sum|summari[sz]e|recap)|let me (?:\w+ )?(?:sum|summari[sz]e|recap)|in summary|summing up
        - what i (?:am hearing|heard|have heard|hear|am taking away|took away)|if i (?:am hearing|heard|understand|understood|have got|have this)|i am hearing
        - make sure i (?:have|got|heard|understood)|^<lead_in>(?:quick )?recap|^<lead_in>last time,? you (?:said|told|mentioned)|did i (?:get|capture) (?:that|it|everything)
        - ^<lead_in>(?:it )?sounds like ~~ (?:and|plus)|just so i (?:have|am clear|understand)|see if i (?:have|got|understand)|(?:have|do) i (?:got|have) (?:that|it|this) right|(?:is that|that) a fair summary|so you (?:said|told me)
      unless: ['(?:send|email) ~ (?:recap|summary)']
  nextStep:
    - say:
        - <will> (?:\w+ )?(?:send|email|follow up|circle back|schedule|book|forward|shoot|resend|draft|put together|write up)
        - <will> (?:get|have|put|set) ~~ (?:over to|to you|over|invite|calendar|<soon>)
        - (?:let us|can we|could we|shall we|should we|how about we|why do not we) (?:\w+ )?(?:schedule|book|set up|reconvene|regroup|meet|reconnect|pencil|touch base)
        - (?:let us|can we|could we|shall we|should we|how about|what about) ~~ (?:<soon>|<month>|calendar|follow[ -]up|an hour|\d+ minutes with)
        - (?:as a|the|for a|our) next steps? (?:is|would be|i|we)|calendar invite|(?:does|would) <soon> ~ work|i (?:will|would like to) (?:set up|do a) ~ (?:demo|call|meeting|session|pilot)
        - <will> (?:check (?:back|in)|reach (?:back )?out|call you|ping you|get you|pencil|hold|set up|line up)|why do not (?:i|we) ~ (?:come|send|set|get|put|do|bring)|how is <soon>|are you (?:free|around|available)
        - (?:make sense|help|be worth|be open) ~ (?:get\w*|set\w* up|schedul\w+|book\w*|bring\w*) ~~ (?:call|meeting|demo|session|time)|^<lead_in>next steps?|invite (?:is )?(?:on its way|coming|going out)
      unless: ['<will> (?:\w+ )?(?:show|share my)|let us (?:start|begin|dive|get started)']

evidence:
  situation.keyMoments:
    guards: [question, hypothetical, conditional, other_company, sellers_claim, small_talk]
    unless:
      - used to|we (?:need|want|would|will)|(?:has|have) to (?:be|have)|budget|demo|quote|\d+ minutes|references?|questions?
    rules:
      - say:
          - '(?:we|i) (?:\w+ )?(?:have|are|run|operate|manage|employ|own|serve|support|cover|got|oversee) ~ <amount> (?:\w+ ){0,2}(?:<people>|<places>)'
        unless: ['<costs>|<hurts>|<span>']
      - say:
          - '<amount> (?:\w+ )?(?:employees|locations|sites|offices|branches|facilities)'
          - '(?:team|staff|fleet|company) of (?:about |around )?\d+'
          - there are ~ \d+ of us
        unless: ['<costs>|<hurts>']
      - say:
          - 'we are an? ~ (?:company|firm|business|manufacturer|retailer|provider|agency|nonprofit|non-profit|startup|practice|chain|group|contractor|bank|insurer|district|operator|carrier)'
      - say:
          - 'we (?:\w+ )?(?:process|handle|ship|do|get|see|receive|run|take|produce|make|send|onboard|hire) ~ <amount> ~ <per>'
        unless: ['<costs>|<hurts>|<span>']
      - say:
          - we (?:are )?(?:currently |mainly |mostly |still |just )?(?:use|using|run on|rely on|running on)(?! (?:it|that|this|them|you))
          - (?:we|everything|it|that) (?:\w+ ){0,2}(?:tracks?|tracked|keeps?|kept|manages?|managed|logs?|logged|lives?|done|runs?|stored) ~ (?:in|on|through|with|out of) ~ <tools>
          - (?:right now|today|currently|at the moment),? (?:we|it is|everything|it all) ~~ <tools>
          - we (?:just |recently )(?:acquired|bought|merged|opened|migrated|raised|expanded)
      - asked: [ask.situation]
        and: ['<amount>|<tools>|<people>|<places>|we|our|they|it is|there is|all of|mostly']
        unless: [<hurts>]

  pain.risksSurfaced:
    guards: [question, hypothetical, conditional, other_company, sellers_claim, solved, small_talk]
    unless:
      - pric(?:e|ing)|your|you guys|(?:has|have|needs?) to be able|i (?:might|may) be wrong|correct me|(?:that|this) is (?:\w+ )?(?:helpful|useful)
    rules:
      - say:
          - (?:biggest|main|real|big|huge|major|constant|ongoing|worst|other|number 1) (?:\w+ )?(?:problem|issue|pain|headache|challenge|frustration|struggle|bottleneck|complaint)s?
          - (?:the|our|my) (?:problem|trouble|pain|headache|frustration|bottleneck|hard part|worst part)s? (?:is|are|we have)
          - (?:kill(?:s|ing)|hurt(?:s|ing)|bugs|bothers|frustrates|crushing) (?:us|me|our|my)|driv\w+ ~ (?:crazy|nuts|mad|up the wall)|keep\w* me up|los\w+ sleep
          - (?:we|i|team|people|staff|they|everyone|everybody) (?:\w+ ){0,2}(?:struggl\w+|drowning|overwhelmed|swamped|buried|burn(?:ed|t|ing) out|fed up|frustrated|firefighting|flying blind|scrambling)
          - (?:is|are|has been|have been|gets|become|becoming) (?:\w+ ){0,3}(?:nightmare|mess|disaster|painful|headache|pain|miserable|tedious|clunky|unreliable|error[ -]prone|time[ -]consuming|frustrating|chaos|broken|getting worse|too slow)
          - (?:falls?|falling|fell|slips?|slipping) through the cracks|takes? (?:forever|ages|way too long|too long)|(?:no|zero) (?:real )?(?:visibility|insight|single source)
          - (?:we|they|it|people|things|\w+s) (?:keeps?|constantly|are constantly|are always|end up|ends up) (?:\w+ ){0,2}(?:<hurts>|chasing|redoing|re-?keying|breaking|going down)
          - (?:nobody|no 1|no one) (?:\w+ )?(?:knows|can tell|can see|can find|trusts)|(?:we|i) (?:can not|never) (?:\w+ )?(?:trust|keep up|keep track)|we (?:can not|never) (?:\w+ )?(?:see|tell|find|track|know)
          - (?:customers|clients|patients|users|people|staff|employees|members|\w+ers) (?:\w+ ){0,2}(?:complain\w*|furious|angry|hate)
          - we (?:are|have been) (?:losing|missing|bleeding|wasting|falling behind)|we (?:missed|failed) (?:our|an?|the|\d+)(?! (?:call|meeting|demo|email))|too late
          - (?:goes|went|going) down (?:every|all the time|constantly|\d+ times|twice)|(?:is|are) (?:\w+ )?(?:really|pretty|so|very) (?:bad|slow|painful|hard to)|(?:we|i|they) (?:\w+ )?(?:hate|dread)|(?:do not|only) find out ~ (?:until|when|after)
      - asked: [ask.pain]
        say:
          - <hurts>|can not|(?:do|does) not|nobody|no way|never|too (?:many|much|long)|by hand|manual\w*|all day|over and over|twice|have to|has to
      - asked: [ask.pain]
        unless: [good|great|fine|well enough|happy|love|okay|works|easy|lucky]

  impact.projected.rationalImpact:
    guards: [question, hypothetical, other_company, sellers_claim, solved, small_talk]
    unless:
      - budget\w*|quoted?|pric(?:e|es|ed|ing)|sign[ -]?off|approve|threshold|anything (?:over|above|under)|willing to|afford|cheaper|per (?:seat|user)|investment|expensive|annual contract
      - if ~~ (?:would|could|might) (?:cost|lose|be)|(?:would|could|might) (?:cost|lose) ~~ if|pay you|(?:would|will) (?:be )?pay\w*|up front
      - legal|procurement|counsel|security review|the pilot|implementation|rollout
    rules:
      - say: [<costs> ~~ <money>, <money> ~~ <costs>]
      - say:
          - (?:costs?|costing|los(?:e|es|t|ing)|wast\w+|spends?|spent|spending|burn\w*|eats?|eating|sav(?:e|es|ing)|adds?|adding) ~ <span>
          - (?:get|win|free up|give us) ~ <span> ~ back
          - <span> (?:\w+ )?<per> ~ (?:on|just|doing|chasing|fixing|\w+ing)|<span> of (?:\w+ )?(?:downtime|overtime|rework|delay|lost)
        unless: ['vacation|travel\w*|i spent|we (?:are open|work|run|operate)']
      - say:
          - (?:los(?:e|es|t|ing)|miss(?:ed|ing)?|wast\w+|churn\w*|turnover|attrition|scrap\w*|dropped|fell|(?:error|failure|defect|denial|return|abandon\w*|no[ -]show) rates?) ~ <share>
          - <share> ~ (?:lost|wasted|late|wrong|fail\w*|rejected|denied|churn\w*|abandon\w*|errors?|scrap\w*|rework\w*|turnover|never|downtime)
          - (?:we|have|are) (?:\w+ )?(?:lost|lose|losing|missed|miss) (?:about |around |like |maybe |roughly )?<amount> (?!minutes)[a-z]+
      - asked: [ask.impact]
        say: ['<money>|<share>|<span>|<amount> ~ <per>']
        unless: [ago]

  criticalEvent.exists:
    status: absent
    guards: [question, hypothetical, other_company, sellers_claim]
    unless:
      - ^<lead_in>if|not (?:like|that|as if|true|saying)|(?:was|were|had) no|wish|no (?:rush|hurry) on (?:that|the)|take your time|but ~~ (?:by|before|deadline)
    rules:
      - say:
          - (?:there is|we have|we have got|i have) (?:\w+ )?no (?:\w+ ){0,2}(?:deadline|time ?line|time ?frame|urgency|rush|hurry|time pressure|forcing function)
          - (?:do not|does not) (?:really )?have (?:an?|any) (?:\w+ ){0,2}(?:deadline|time ?line|time ?frame|urgency)
          - there is not (?:really )?(?:an?|any) (?:\w+ )?(?:deadline|time ?line|urgency|rush)|^<lead_in>(?:no,? )?no (?:\w+ )?(?:deadline|urgency)
          - we are (?:not in (?:an?|any)|in no) (?:\w+ )?(?:rush|hurry)|nothing (?:is )?(?:really )?(?:forcing|pushing) (?:us|this|it|our hand)|not (?:working )?(?:on|against|under|to) (?:an?|any) (?:deadline|clock)
      - asked: [ask.criticalEvent]
        say:
          - no (?:\w+ )?(?:deadline|date|time ?line|rush|urgency|hurry)|not (?:\w+ )?urgent|nothing (?:\w+ )?(?:urgent|pressing|driving)|(?:is|have) not (?:really )?(?:a|any) (?:\w+ )?date
          - whenever we get (?:a)?round|it can wait|does not matter when
          - nothing is (?:on fire|burning|forcing)|no (?:gun to|fire|clock|pressure|forcing)
          - (?:could|can) be this year,? ~ next|nice[ -]to[ -]have|not a priority|open[ -]ended

  criticalEvent.urgency:
    guards: [question, hypothetical, conditional, other_company, sellers_claim, solved, small_talk]
    unless: ['urgent care|send|email']
    rules:
      - say:
          - (?:this|it|that) (?:is|has become|is getting) (?:\w+ )?(?:urgent|time[ -]sensitive)|(?:top|number 1|highest|urgent) priority|clock is ticking|running out of time|under the gun
          - (?:we|this|it) can not (?:afford to )?(?:wait(?! to)|slip|keep going like|go on like)|(?:need|want)\w* ~ (?:asap|as soon as possible|urgently|yesterday)|sooner the better
          - (?:have|need|got) to (?:move|act|fix (?:this|it)|solve (?:this|it)) (?:\w+ )?(?:fast|quickly|now|immediately)|(?:is|have) a hard deadline

  criticalEvent.consequence:
    guards: [question, hypothetical, other_company, sellers_claim, small_talk]
    unless: ['no big deal|nothing (?:\w+ )?happens|not the end of the world|(?:is|be) (?:fine|okay)|reschedule']
    rules:
      - say:
          - if (?:we|it|this|that) (?:miss(?:es)? (?:it|that|the (?:date|deadline|window))|slips?|(?:is|are) not (?:\w+ )?(?:live|ready|in place|done|running|compliant))
        and: &consequence
          - los(?:e|ing)|fines?|fined|penalt\w+|fail|shut\w*|stop\w*|can not|no (?:way|fallback|backup)|stuck|locked in\w*|auto[ -]?renew\w*
          - pay|paying|owe|forfeit\w*|at risk|breach|out of compliance|by hand|another year|costs?|(?:will|do) not get
      - asked: [deadline]  # Set while the turn holds a critical date.
        say:
          - after (?:that|which)|otherwise|or (?:else )?we|if (?:we|not|it)|once (?:it|they|that)|miss (?:it|that)|past that
        and: *consequence

  decision.criteria:
    guards: [question, hypothetical, other_company, sellers_claim, small_talk]
    unless:
      - nice[ -]to[ -]have|do not (?:really )?(?:need|care)|used to
      - (?:has|have|needs?|got) to (?:be (?:live|done|ready|in place|signed|approved|reviewed|up and running|finished|in by)|go (?:to|through)|wait|get (?:approv|sign)\w*)
    rules:
      - say:
          - must[ -]haves?|is a must|non[ -]?negotiable|deal[ -]?breakers?|show[ -]?stopper|non[ -]?starter|table stakes|(?:hard|firm|key|main|absolute|big) requirements?|is (?:a requirement|mandatory|essential)
          - (?:our|my|the) (?:\w+ )?(?:criteria|criterion|requirements?) (?:is|are)|deciding factor|(?:matters?|care about) (?:the )?most|most important (?:thing|factor)|make[ -]or[ -]break
          - <product> (?:\w+ )?(?:has to|has got to|is got to|needs to|must|would have to|would need to|will have to|will need to) (?:\w+ly )?(?:integrate|support|work (?:with|on|in|offline)|handle|connect|sync|talk to|plug|run (?:on|in)|scale|comply|meet|have|include|offer|export|let|be (?:able|easy|simple|secure|compliant|certified|hosted|fast|flat|under|\w+ (?:compliant|certified)))
          - whatever we (?:buy|pick|choose|go with|get) ~ (?:has|needs|must)|we (?:need|want|are looking for) (?:something|a \w+) (?:that|which|with|who)|we require
          - (?:is|are) not optional|data (?:\w+ )?(?:has to|needs to|must) (?:stay|remain|be (?:hosted|stored|encrypted))|(?:we|i) (?:absolutely|definitely) need|need it to (?:integrate|support|work|handle)
          - (?:will|would|can) not (?:even )?(?:buy|consider|look at|sign|pick|choose|go with|touch) (?:any\w+|an? \w+) (?:that|without|unless|who)
          - (?:choose|pick|decide|judge|scor\w+|evaluat\w+) (?:\w+ ){0,2}(?:based on|on the basis of)
      - asked: [ask.decision/criteria]
        say: ['(?:has|have|got) to|needs?|must|wants?|matters?|important|comes down to|without|has got']
      - asked: [ask.decision/criteria]

  decision.process:
    guards: [question, hypothetical, other_company, sellers_claim, small_talk]
    unless:
      - used to|(?:do not|does not) (?:really )?know|have not (?:\w+ )?(?:figured|talked|run)|able to approve|(?:every|each) (?:\w+ )?(?:request|order|expense|claim|change|week|day)
    rules:
      - say:
          - <approvers> ~ (?:has to|have to|needs? to|must|will|would|wants? to|gets? to|is going to) (?:\w+ )?<approves>
          - (?:needs?|requires?|get|getting) ~ <approvers>(?:'s)? (?:approval|sign[ -]?off|review|signature|blessing|vote)|(?:approval|sign[ -]?off) from
          - (?:go|goes|gone|going|take it|takes it|bring it|brings it|run it|present it|take this|bring this) (?:\w+ )?(?:to|through|by|past|before) (?:the |our |my )?(?:\w+ )?(?:board|committee|council|procurement|legal|c[efiot]o|trustees|tender|bid)
          - <approvers>,? (?:\w+ )?(?:signs(?! (?:in|on|up))|has (?:the )?final|makes the (?:final )?(?:call|decision)|reviews ~ contracts?|holds the budget)
          - (?:security|legal|vendor|procurement|privacy|architecture) (?:review|assessment|questionnaire)|rfp|(?:3|2) (?:competitive )?(?:bids|quotes)
          - 'i (?:can|have authority to) (?:approve|sign)(?: off)? ~ (?:up to|under|below)|anything (?:over|above|past) ~~ (?:<approves>|goes to)|(?:i|we) (?:would |will )?make (?:the|a) recommendation'
        unless: [<hurts>]
      - asked: [ask.decision/process]
        say: ['<approvers>|<approves>|recommend\w*|pilot|references|my (?:call|decision)']

  decision.championChange:
    guards: [question, hypothetical, conditional, other_company, sellers_claim]
    unless:
      - vacation|holiday|for the (?:day|week|airport)|early|a (?:message|note|voicemail|comment)|the (?:call|meeting|office|room)|years? ago|(?:might|may|thinking (?:about|of))|(?:at|in) \d+(?::\d+| ?[ap]m| minutes|\W*$)
    rules:
      - say:
          - i (?:am|will be|am going to be) (?:actually |also )?(?:leaving(?=\W*$|,| (?:the (?:company|firm|business|team|organi[sz]ation)|my (?:role|job|position)|at the end of|next month|in <month>|for (?:a new|another)))|retiring|resigning|stepping (?:down|away from (?:this|the) (?:project|role)))
          - i (?:have |just |have just )?(?:resigned|(?:accepted|took|taken) (?:an?|another) (?:\w+ )?(?:job|role|position|offer)|(?:gave|given|handed in|put in) (?:my )?notice|(?:got|been) (?:promoted|reassigned|transferred|laid off))|my last (?:day|week) (?:is|will be|here|at|with)
          - i (?:am|will be) (?:actually )?(?:moving|transferring|switching|transitioning|being moved) (?:\w+ )?(?:to|into) ~ (?:role|team|division|department|group|position|job|unit|side of the business|run|lead|head)
          - i (?:am|will be) (?:actually )?(?:taking|starting) (?:on )?(?:a new|another|a different) (?:job|role|position)|i (?:am|will be) (?:changing|switching) (?:roles|jobs|teams)
          - i (?:got|have got|landed) a new (?:job|role|position)|is my last (?:day|week)|(?:they are|company is) (?:moving|transferring|reassigning) me|my (?:role|position|job) is (?:changing|being eliminated|going away)|i am (?:rolling|coming) off (?:this|the) project
          - i (?:am|will be) (?:actually |also )?leaving(?! (?:it|that|this|you|them|out|now|soon|here at|for|at \d|to|on (?:a|my)|the|a|in \d|today|tonight|tomorrow|money))
          - i (?:will not|am not going to) be (?:here|around) (?:to see|for the (?:rollout|launch)|much longer|after|past)|(?:my|as my) (?:replacement|successor)|i am (?:being|getting) (?:moved|promoted|reassigned|transferred|pulled)
          - i (?:am|will be) (?:handing|passing|transitioning) (?:this|it|things|everything|all of this) (?:off|over|on) to|(?:will|is going to|be) (?:\w+ )?(?:taking|take|own|owning|inherit\w*) (?:this|it) (?:over )?(?:from me|after i|when i|once i)
          - i (?:have |just )?(?:accepted|took|taken|been offered) ~ (?:job|role|position) (?:at|with|in)|i am (?:moving on|stepping (?:back|out of (?:this|my) role))(?=\W*$|,| from)
          - i (?:am|will be) (?:handing|passing|turning) (?:over |off )?(?:this|the) (?:project|evaluation|initiative|account)|(?:taking|take|takes) (?:this |it )?over (?:\w+ ){0,2}(?:from me|my role)
          - i (?:will not|will no longer) be (?:your|the) (?:\w+ )?(?:contact|point of contact|point person|lead|sponsor)
          - (?:who|that) (?:championed|sponsored|was (?:leading|driving|championing|running) (?:this|the (?:project|evaluation))) ~~ (?:left|is leaving|quit|moved on|resigned)
          - (?:your|our|the) (?:main |previous |original )?(?:contact|champion|sponsor) ~ (?:left|is leaving|quit|resigned|no longer)
      - say:
          - (?:has left|left|is leaving|is no longer with|is no longer at) (?:the (?:company|firm|business|organi[sz]ation)|us)
        and:
          - i (?:am|have|will be) (?:\w+ )?(?:taking|taken|picking|picked) (?:\w+ )?(?:over|up)|i (?:took over|inherited)

  decision.competitors:
    guards: [question, hypothetical, other_company, small_talk]
    rules:
      - say:
          - (?:also (?:looking at|talking (?:to|with)|speaking (?:to|with)|looked at|trying|testing)|evaluating|considering|trial(?:l?ing)|piloting|shortlisted|leaning towards?) NAME
          - '(?:demos?|quotes?|proposals?|bids?|pricing|pitch|trial|offer) (?:\w+ )?(?:from|with) NAME|(?:between|down to|it is) you(?: guys)?(?: and|,| or) NAME|(?:down to|between) NAME and you|down to NAME and NAME'
          - NAME (?:\w+ ){0,2}(?:quoted|came in (?:\w+ ){0,3}(?:cheaper|lower|higher|under|at)|cheaper|pitched|undercut|in the (?:running|mix)|on (?:the|our) (?:short ?)?list|front[ -]?runner|gave us a (?:quote|demo|price))
          - compar\w+ (?:you|this|it) (?:\w+ )?(?:to|with|against) NAME|we are (?:\w+ )?looking at NAME
          - (?:looking at|talking (?:to|with)|evaluating|considering|comparing|quotes? from|demos? (?:from|with)|down to) ~ (?:other|another|competing) <vendors>
          - (?:the|1) other vendor|1 of your competitors
          - (?:trial|pilot|poc|proof of concept|eval\w*) (?:\w+ ){0,2}(?:with|of) NAME|NAME (?:\w+ ){0,2}(?:is pitching|is bidding|bid on|sent (?:us |over )?a (?:quote|proposal)|did a demo|demoed|is offering|offered us|is the other|is a finalist)
          - '(?:other|another) (?:option|finalist|contender|1 we are \w+(?: at)?) (?:is|would be|called) NAME|(?:against|versus|instead of you,?) NAME ~ (?:price|quote|bid)|(?:asked|invited) NAME ~ (?:quote|bid|proposal)'
      - say:
          - &in_house '(?:build|building|develop|developing|write|writing|roll|rolling) (?:\w+ ){0,3}(?:in[ -]house|internally|ourselves|(?:him|her)self|themselves|our own)'
        and:
          - could|can|might|may|wants?|thinks?|consider\w*|thinking|option|alternative|pushing|looking|talk\w*|whether|propos\w+|rather
      - asked: [ask.decision/competitors]
        say:
          - (?:look\w* (?:at|into)|talk\w* (?:to|with)|spoke\w* (?:to|with)|speaking (?:to|with)|met with|call with|saw|seen|seeing|tried|trying|there is|called|brought in|heard from|stay\w* with|go\w* with) NAME
          - ^<lead_in>(?:just |mainly |mostly |probably |also |only )?NAME(?=\W*$|,| and | or )
          - NAME (?:\w+ ){0,2}(?:the other|(?:came|coming) (?:in|out|by)|sent|bid|offered|showed|did a demo|in the picture)
        unless: [(?:will|have to|need to|should) talk]

  decision.rolesPresent=decider:
    guards: &of_themself [question, hypothetical, conditional, other_company, sellers_claim]
    unless: ['used to|wish|thinks?|but|up to \W?\d+|under|below']
    rules:
      - say:
          - i am the (?:final |ultimate |sole )?(?:decision[ -]?maker|economic buyer|budget (?:holder|owner))|i am the (?:1|one|person) who (?:signs|decides|makes the (?:final )?(?:call|decision))
          - i (?:have|make|get) the final (?:say|call|decision|word)|(?:it|this|that) is (?:ultimately )?my (?:decision|call(?! (?:with|at|from)))|the (?:final )?decision is mine|i (?:own|hold|control) the budget|i sign the contract
  decision.rolesPresent=champion:
    guards: *of_themself
    rules:
      - say:
          - i am (?:the|your) (?:internal )?(?:champion|advocate)|i (?:am|will|will be|have been) champion(?:ing)? (?:this|it)|i will go to bat for
          - i am the (?:1|one|person) (?:pushing|championing|driving) (?:for )?(?:this|it)|i (?:am|have been) (?:pushing|advocating) (?:hard )?for this
  decision.rolesPresent=user:
    guards: [question, hypothetical, other_company, sellers_claim]
    unless: [if]
    rules:
      - say:
          - i (?:am|will be|would be) (?:an?|the) (?:end|main|primary|daily|day[ -]to[ -]day|power)[ -]user
          - i (?:am|will be|would be) the (?:1|one|person) (?:who (?:\w+ ){0,2}use|(?:actually )?using)s? (?:it|this)|i (?:will|would) be using (?:it|this) (?:every day|daily|day to day)

competitors:
  in_house: [*in_house]
  # A clause that says so names no live alternative.
  rejected:
    - (?:is|are|they are) (?:\w+ )?(?:out|dead|gone|off the (?:list|table))(?! (?:of (?!the running)|there|here))|ruled|dropped|eliminated|rejected|passed on|crossed|gave up|scrapped|abandoned
    - decided (?:against|not)|(?:walked|moved) away|turned ~ down|no longer|years? ago|did not (?:make the cut|like|work|fit)|(?:not|never) (?:\w+ )?(?:a fit|an option|interested|going (?:with|to)|considering|looking|talking|evaluating)|said no|no way|so no|too (?:heavy|expensive|big|small|complex|complicated|basic|pricey)|(?:looked at|tried|evaluated) ~ last year
  # A seller who says this is naming their own company or product.
  own_name:
    - (?:i am|this is|name is|calling|work) ~ (?:from|with|at) NAME|(?:here|we|us) at NAME|(?:about|version of|overview of|tour of|built|show you|through) NAME|NAME (?:can|will|does|helps|integrates|lets|gives|is an?|could)
  # The first word of a sentence is a name only where it leads a list or does what a vendor does.
  vendor_opens:
    - '^\w+(?: \w+)? (?:quoted|came in|pitched|gave us|is (?:\w+ )?(?:cheaper|in the running|the other))|^\w+ and \w+\W*(?:$|mainly|mostly|are|so far)'
  common_opener:
    - they|he|she|we|you|it|that|this|these|those|the|a|an|1|one|some\w*|no\w*|every\w*|any\w*|another|other\w*|both|and|but|so|well|yes|yeah|just|only|also|who|which|what|mine|ours|theirs|yours|here|there|me|us
  not_names:
    - <month>|<weekday>|<approvers>|i|it|hr|ops|ok|okay|q\d|ai|api|sso|soc|saas|erp|crm|rfp|roi|sla|us|uk|eu|god|christmas|thanksgiving|easter|your|our|their|his|her|my|the|mr|mrs|ms|dr|pdf

dates:
  guards: [question, hypothetical, other_company, sellers_claim]
  # Something falls due or changes, whether the buyer likes it or not.
  event:
    - deadline|due|cut[ -]?(?:off|over)|drop[ -]dead|hard (?:stop|date)|no later than|at the latest|go(?:es|ing)?[ -]live|end[ -]of[ -](?:life|support)
    - expir\w+|renew\w*|laps\w+|runs? out|terminat\w+|sunset\w*|retir(?:es|ed|ing)|discontinu\w+|decommission\w*|shut\w*|(?:switch|turn)\w* off|goes away
    - (?:contract|lease|licen[sc]e|agreement|service|support|term|grant|funding|subscription|warranty|deal with \w+) (?:\w+ ){0,3}(?:ends?|is up|ending|stops|comes up|finishes)
    - audit|auditors (?:\w+ )?(?:come|coming|arrive|back)|inspect(?:ion|ors?)|exam(?:ination|iners)|accreditation|(?:re)?certification|filing|ipo|enrol+ment
    - (?:takes?|goes into|comes into|come into) (?:effect|force)|kicks? in|mandate\w*|launch\w*|(?:we|\w+) (?:opens|open (?:the|our|a|on|in))|opening|merger|(?:gave|given|giving) us (?:until|till)|we have (?:until|till)|(?:season|peak|semester|term|school|production) (?:\w+ )?(?:starts|begins|hits)
    - (?<!\bi )(?:have to|has to|need to|needs to|got to|must|required to|committed to|promised) ~~ (?:by|before) (?:the )?(?:<month>|end of|\d+(?:st|nd|rd|th) of|q[1-4]|then)
    - (?:rule|law|regulation|requirement|standard|contract|program|programme|policy|migration|freeze|rollout|acquisition|deal) (?:\w+ ){0,2}(?:starts|begins|applies|closes|lands|hits)|effective (?:<month>|the)
    - (?:regulators?|examiners?|surveyors?|assessors?|the state|the county) (?:\w+ ){0,2}(?:come|comes|coming|back|returns?|visits?)|give notice|notice (?:period|window)|pull\w* the plug|stops? (?:supporting|working|accepting)|no longer (?:support|accept)\w*
    - (?:that|this|it) is (?:the|our) (?:real |hard |big )?date|(?:the|our) (?:real|hard|big) date|(?:does|will|can) not (?:move|budge)|set in stone|immovable
    - '(?:have|has|need|needs|got|must|required)(?: to)? (?:\w+ ){0,5}(?:live|in place|running|ready|done|compliant|certified|migrated|switched|moved|off|out|implemented|installed|deployed|operational|finished|trained|working|fixed|comply)(?: \w+){0,4} (?:by|before|ahead of)'
  # In the date's own clause.
  not_critical:
    - (?<!to )(?<!board )meet(?:s|ing)?|(?:like|want|able|free) to meet|(?:a|our|the|next|that) call|call (?:me|you)|demo|catch up|sync|chat|talk|invite|calendar|lunch|dinner|party|off-?site|conference|webinar|workshop|interview|appointment|follow[ -]up|check back|circle back
    - vacation|on holiday|the holidays|pto|on leave|(?:maternity|paternity|parental) leave|out of (?:the )?office|(?:i am|he is|she is|i will be) (?:out|off|away|back|travel\w+|free|available)|wedding|birthday|baby|my last day|i am (?:leaving|retiring)|passport
    - quote|proposal|offer|discount|trial|your|send|get back to|works for (?:me|us)|redlines?
    - would (?:like|love|be nice|be great|be good)|ideally|hop(?:e|ing|efully)|maybe|perhaps|might|possibly|nice to|aspiration\w*|arbitrary|wish|no (?:\w+ )?deadline|not (?:an?|the|our) (?:\w+ )?deadline|^<lead_in>if(?! we (?:are not|do not|miss))
    - (?:does|do|will|is) not (?:\w+ )?(?:affect|apply|matter|related|driv\w+|a factor)|nothing to do with|unrelated
  # Straight before a date.
  negated:
    - '(?:not|no longer|instead of|rather than|never|forget) (?:(?:going to be|be|due|in|on|by|the|end of|really|actually) ){0,4}$'
    - '(?:moved|pushed|slipped|changed|shifted|extended|pulled|delayed|postponed) (?:\w+ ){0,3}from (?:the )?$'
  withdrawn:  # Straight after one.
    - '^,? ?(?:any ?more|is (?:off|out|gone|dead|cancel+ed|no longer|not (?:happening|the|a|going)))'
  past:
    - (?:last|since|back in|this past|as of last) (?:the )?$
    - (?:was|were|had been|used to be|originally|supposed to|told you|(?:i|we) said|ended|expired|renewed|launched|opened|happened|started|signed|went|failed|passed|finished|did|had|came|lost|missed) (?:(?!is |are |will |has |have |by |until |expires |ends )\S+ ){0,6}$
  former:
    - '(?:it was|date was|deadline was|used to be|originally|supposed to|told you|(?:i|we) said) (?:\S+ ){0,4}$'
  falls_due: ['(?:expires|ends|renews|runs out|is up|is due|lapses|(?:audit|deadline|inspection|launch) is) $']
  # What makes an answer about timing more than a wish.
  force:
    - (?:have|has|got|need|needs) to|must|otherwise,? (?:we|they|it)|or (?:else )?we|after that|if we (?:miss|are not|do not)|can not (?:move|slip|miss)|penalt\w+|fines?|los(?:e|ing)|committed|promised|starts|begins|ends|closes|before|no choice|or they|(?:that|which) is when|in time for|ready|live
  # What follows from missing a date, which makes it critical even when nobody asked.
  stakes:
    - if (?:we|it|this) (?:miss|misses|slips?|(?:is|are|do|does) not)|otherwise,? (?:we|they) ~ (?:lose|pay|can not|fail|owe|stuck|locked)|or (?:else )?(?:we|they) (?:lose|pay|get|can not|walk|will)
    - after that,? ~ (?:can not|no|lose|pay|fines?|stop\w*|penalt\w+)|(?:we|it|this) (?:have to|has to|needs?|must) ~~ (?:by|before) then
  moved_to:
    - '(?:(?:is|are) now|now it is|new date is|(?:moved|pushed|slipped|changed|shifted|extended|pulled|delayed|postponed|brought) ~~ (?:to|until|till|through)|(?:moved|pushed|slipped|extended|postponed) (?:to|until)) (?:the )?$'
  correction:
    - '(?:sorry|i mean|i meant|make that|scratch that|correction|no wait|wait no|actually it is),? (?:\S+ ){0,3}$'
  fiscal: ['fiscal|financial year|fy\d*']
  # The sentence leans on the one before for its subject.
  refers_back:
    - '^<lead_in>(?:that|it|which|this|the date) (?:is|will be|happens|falls|lands|starts|has|got|moved)'
    - '^<lead_in>now it is'
