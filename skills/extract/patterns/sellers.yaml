# A seller's questions and techniques. words.yaml explains the patterns.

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
