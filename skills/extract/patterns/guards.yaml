# Reasons not to believe a sentence, a turn or a whole call. words.yaml explains the patterns.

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
