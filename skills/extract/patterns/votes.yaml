# Each vote is one feature of a sentence, and training gives it a weight for every label. None makes a finding.

votes:
  negation: [<negation>]
  we_are: ['we (?:are an?|have ~ <number>|run|operate|employ|manage|process|handle|(?:currently |still )?use|are (?:currently )?(?:on|using))|team of|right now|currently|at the moment']
  quantity: ['\d\w*|half|a quarter|dozens?|hundreds?|thousands?|millions?|couple|twice|doubled?|tripled?|an? (?:\w+ )?(?:hour|day|week|month)|grand|lakhs?|crores?']
  money: ['[$€£₹]\s?\d[\d,.]{0,12}[km]?|<number> (?:dollars|bucks|euros?|pounds|quid|grand|k|million|thousand|lakhs?|crores?|rand|rupees)|\d[\d.]{0,12}[km]|\d[\d,]{0,12}00|[567][ -]figures?']
  share: ['\d[\d.]{0,12} ?(?:%|percent|per cent)|\d+ (?:basis )?points|\d+ (?:in|out of)(?: every)? \d+|a (?:3rd|quarter|5th) of']
  span: ['(?:<number>|an?|several)(?: and a half)?(?: \w+)?[ -](?:minutes?|hours?|days?|weeks?|months?|ftes?)']
  rate: ['(?:a|an|per|every|each) (?:day|night|shift|week|month|quarter|year|season)|annually|monthly|weekly|daily']
  soon: ['(?:mon|tues|wednes|thurs|fri)day|tonight|tomorrow|this (?:afternoon|evening|week)|next week|invite|calendar']
  tools:
    - spreadsheets?|excel|google sheets|paper|erp|crm|database|legacy|on[ -]prem\w*|by hand|manual\w*|homegrown|shared (?:drive|folder|inbox)
  approvers:
    - c[efiotrm]o|ciso|s?vp|president|board|committee|council|trustees|owners?|founders?|partners|boss|legal|counsel
    - procurement|purchasing|finance|infosec|leadership|executives?|execs?|director|head of|general manager|chief
  stakes: ['if (?:we|it|this) (?:miss|misses|slips?|(?:is|are|do|does) not)|otherwise|or (?:else )?(?:we|they)|after that']
  price: ['pric(?:e|es|ed|ing)|discount\w*|budget\w*|quote|fees?|(?:per|a) (?:user|seat|licen[sc]e)']
  plays_back:
    - (?:play|read|repeat|say) (?:it |that |this )?back|sum up|summar\w+|recap|i (?:am hearing|heard)|sounds like|make sure i|you (?:said|told|mentioned)
  sets_out: ['agenda|(?:plan|goal|idea|aim) (?:for|of) (?:today|this call)|game plan|i (?:thought|figured|was thinking|was hoping|would like|would love) ~~ (?:then|today|cover|start)']

  # Reasons why a sentence may say nothing of the speaker's own present.
  question:
    - '\?\W*$'
    - ^<lead_in>(?:can|could|would|will|do|does|did|is|are) (?:you|your|it|that|this|there|we)
    - ^<lead_in>(?:how|what|when|why|who|where) (?:do|does|did|would|will|is|are|much|many|long|about|else)
    - (?:tell|walk|talk|take) (?:me|us) (?:through|about)|help me understand|wondering|curious
  hypothetical: ['what if|supposing|imagine|hypothetical\w*|in theory|let us (?:say|assume)|pretend|some ?day|god forbid|^<lead_in>(?:say|suppose)|if ~ (?:ever|were|had been)|would have been']
  conditional: ['^<lead_in>(?:if|unless|in case|assuming)|if ~~ (?:would|could|might)|(?:would|could|might) ~~ if']
  other_company:
    - friend|buddy|mate of mine|neighbou?r|cousin|brother|sister|counterpart|where i (?:used to work|worked|was before)
    - (?:last|previous|old|former|prior) (?:company|job|employer|place|firm|shop|life|gig)|(?:another|other) (?:compan\w+|business\w*|firms?)
    - (?:i|we) (?:read|heard) (?:about|of|that|somewhere)|(?:down|across) the (?:road|street)|in the news|horror stor\w+
  sellers_claim:
    - you (?:guys )?(?:said|say|claim\w*|mentioned|promised|told|quoted|are saying)|according to (?:you|your)
    - your (?:\w+ )?(?:website|deck|slides?|case stud\w+|brochure|proposal|quote|price|pricing|numbers?|customers?|calculator)
  solved:
    - (?<!am )(?<!are )(?<!is )(?<!get )used to|(?<!not )(?<!be )(?:fixed|solved|resolved|sorted)|(?:gone|went) away|under control|behind us|in the past|years ago|back then
    - (?:not|no|no longer) ~ (?:issues?|problems?|concern|big deal|complaints?|trouble)|(?:is|are|works?|been) (?:\w+ )?(?:fine|great|smoothly)|not any ?more|happy with
  rejected:
    - (?:is|are) (?:\w+ )?(?:out(?! (?:of (?!the running)|there|here))|off the (?:list|table))|ruled|dropped|eliminated|rejected|passed on|crossed|gave up|scrapped|abandoned
    - decided (?:against|not)|walked away|turned ~ down|no longer|did not make the cut|(?:not|never) (?:\w+ )?(?:a fit|an option|interested|considering|looking|talking|evaluating)|said no
  small_talk:
    - weather|traffic|commute|vacation|holiday|wedding|birthday|dog|kids?|football|golf|my flight|on mute|hear (?:me|you)|your screen
    - (?:my|your) (?:audio|mic|camera|headset|wi-?fi|connection)|^<lead_in>(?:sorry|apologies|thanks|thank you)
  leaves_it: ['leav(?:e|ing) (?:it|that|this) (?:up |with |to )']
  evasive: ['(?:do|would) not (?:really )?(?:know|remember)|not sure|no idea|hard to say|could not (?:tell you|say)|get back to you']

# These vote as `not_NAME` when a denial leads up to them.
claims:
  hurts:
    - problems?|issues?|pain|painful|headaches?|nightmare|mess|messy|chaos|chaotic|bottlenecks?|backlogs?|struggl\w+
    - frustrat\w+|annoy\w+|miserable|brutal|terrible|awful|horrible|embarrass\w+|tedious|clunky|cumbersome|unreliable
    - broken|breaks|crash\w*|outages?|errors?|mistakes?|time[ -]consuming|inefficien\w+|challeng\w+|worr\w+|kill(?:s|ing)
    - complain\w*|angry|furious|fed up|sick of|tired of|hates?|burn(?:ed|t|ing)? ?out|drowning|overwhelmed|swamped|hurts?
    - stuck|wrong|inaccurate|inconsistent|out of date|outdated|through the cracks|no visibility|forever|too (?:long|slow|late)
  costs:
    - costs?|costing|los(?:e|es|t|ing|s|ses)|wast\w+|spend|spends|spent|spending|burn\w*|eats?|eating|ate|bleed\w*|leak\w*
    - paying|paid|fines|fined|penalt\w+|overtime|writ\w+[ -]offs?|wrote off|refunds?|chargebacks?|churn\w*|turnover
    - sav(?:e|es|ed|ing|ings)|free up|get back|on the table|downtime|rework|scrap\w*
  approves:
    - signs?(?! (?:in|on|up))|sign\w*[ -]?off|signature|approv\w+|green[ -]?light|votes?|reviews?|bless\w*|ratif\w+
    - weighs? in|final (?:say|call|word|decision)|decides?|redlines?
  requires:
    - must[ -]haves?|is a must|non[ -]?negotiable|deal[ -]?breakers?|show[ -]?stopper|non[ -]?starter|table stakes|requirements?|criteri\w+|mandatory|essential
    - (?:has|have|needs?|got) to (?:integrate|support|work|handle|connect|sync|talk to|scale|run on|be able)|(?:it|whatever we \w+|solution|system|tool|vendor) (?:has to|has got to|needs to|must|would (?:have|need) to)|we (?:need|want) something
  rivals:
    - also (?:looking at|talking (?:to|with)|speaking (?:to|with))|evaluating|considering|trial+ing|piloting|short ?list\w*|(?:demos?|quotes?|proposals?|bids?) from|your competitors
    - (?:talking|speaking|comparing|looking) ~ other (?:vendors?|providers?|suppliers?|options?)|alternatives?|up against|in the (?:running|mix)|between you|quoted
  in_house: ['in[ -]house|internal(?:ly)?|ourselves|(?:him|her)self|themselves|(?:our|their) own|home[ -]?grown|build(?:ing)? (?:it|this|1|something)']
  leaving:
    - (?:(?<=am )|(?<=be )|(?<=not ))(?:actually |also )?(?:leaving(?! (?:it|that|this|early|for|on|at \d))|retiring|resigning|stepping|moving|transferring|handing|changing (?:roles|jobs))|my (?:last (?:day|week)|notice|replacement|successor)
    - (?:new|another|different) (?:job|role|position)|promoted|reassigned|resigned|tak\w+ (?:this |it )?over
  falls_due:
    - deadline|due|cut[ -]?(?:off|over)|drop[ -]dead|hard date|no later than|at the latest|go(?:es|ing)?[ -]live|live by|end[ -]of[ -](?:life|support)
    - expir\w+|renew\w*|laps\w+|runs? out|ends|is up|terminat\w+|sunset\w*|discontinu\w+|(?:switch|turn|shut)\w* (?:off|down)
    - audit\w*|inspect(?:ion|ors?)|accreditation|(?:re)?certification|(?:takes?|into) (?:effect|force)|kicks? in|launch\w*|opens|opening
    - (?:have to|has to|needs? to|got to|must|committed to) ~~ (?:by|before)
  hurry: ['urgent\w*|(?:top|number 1|highest) priority|can not (?:afford to )?wait|asap|as soon as possible|running out of time']
  no_hurry:
    - (?:no|not) (?:(?!no |that )\w+ ){0,4}(?:deadline|time ?line|time ?frame|urgency|urgent|rush|hurry|time pressure)|nothing (?:\w+ ){0,2}(?:forcing|pushing|driving|pressing|on fire)
# A sentence with one of these votes is at most unsure of the label, whatever the heads say.
doubts:
  situation: [question, hypothetical, other_company]
  pain: [question, hypothetical, other_company, sellers_claim]
  impact: [question, hypothetical, other_company, sellers_claim]
  date: [question, hypothetical, other_company, sellers_claim, not_falls_due]
  no-deadline: [question, not_no_hurry]
  urgency: [question, hypothetical, not_hurry]
  criteria: [question, not_requires]
  process: [question]
  competitor: [question, not_rivals]
  champion-change: [question, hypothetical, not_leaving, leaves_it]

# Wording that leaves no doubt of the label. It makes sure of what the heads think possible, unless a vote casts doubt.
outright:
  pain: ['(?:the|our|my) (?:biggest|main) (?:problem|issue|challenge|frustration) is that|^(?!their |his |her )(?:\w+ ){1,4}is an? (?:total |complete |real |absolute )?(?:nightmare|mess|headache)']
  impact:
    - ^<lead_in>(?:we (?:lose|waste|are losing)|(?:it|that) (?:costs|is costing) us) (?:about |around |roughly |maybe )?\W?<number>
    - ^<lead_in>(?:each|every) \w+ (?:spends|loses|wastes) ~ hours? (?:a|per|every) (?:day|week|month)
  date:
    - (?:audit|inspection|deadline|cut-?off) is (?:now )?(?:on |in |the )*(?:<month>|\d|end of)|(?:expires|runs out|lapses) (?:on|in|at the end)|(?:have|has|need|needs) to be live by
  process: ['(?<!i am )(?:is|are) the (?:final )?decision[ -]?makers?|(?:has|needs) to (?:sign off|approve)']
  competitor: ['we are also (?:evaluating|considering|talking to)']
  ask.situation: ['(?:tell|walk|talk|take) (?:me|us) (?:about|through) your (?:current )?(?:process|setup|team|workflow|operation)']
  summarize: ['what i (?:am hearing|heard) is|to (?:summari[sz]e|recap|sum up),|play (?:it|that|this) back']

# Likewise, a seller's question that the next sentence answers.
outright_after:
  competitor: ['who else (?:are you (?:looking at|talking to|considering|evaluating)|is in the running)\W*$']

denial:
  leads_up: ["<negation> (?:(?!but )[\\w'-]+ ){0,3}$"]
  only_a_wish: ['(?:would|might|could) (?:\w+ )?be (?:\w+ )?(?:good|nice|great|cool|handy)|nice[ -]to[ -]have']
  takes_back: ['^<lead_in>(?:we|they) (?:have )?(?:fixed|solved|resolved|sorted) (?:it|that)']  # The sentence before.
