# What a buyer says of each field, and how competitors are named. words.yaml explains the patterns.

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
