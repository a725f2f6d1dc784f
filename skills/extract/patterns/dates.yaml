# Which spoken dates are critical events. words.yaml explains the patterns.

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
