# What a sentence does with each of its dates. words.yaml explains the patterns.

dates:
  # In the date's own clause.
  not_critical:
    - (?<!to )(?<!board )meet(?:s|ing)?|(?:like|want|able|free) to meet|(?:a|our|the|next|that) call|demo|catch up|invite|lunch|dinner|party|follow[ -]up
    - vacation|on holiday|pto|on leave|out of (?:the )?office|i (?:am|will be) (?:out|off|away|back|travel\w+|free|leaving|retiring)|wedding|birthday|my last day
    - your (?:quote|proposal|offer|discount)|send you|would (?:like|love|be nice)|ideally|hop(?:e|ing|efully)|nice to
  # Straight before a date.
  negated:
    - '(?:not|no longer|instead of|rather than|never|forget) (?:(?:going to be|be|due|in|on|by|the|end of|really|actually) ){0,4}$'
    - '(?:moved|pushed|slipped|changed|shifted|extended|pulled|delayed|postponed) (?:\w+ ){0,3}from (?:the )?$'
  withdrawn:  # Straight after one.
    - '^,? ?(?:any ?more|is (?:off|out|gone|dead|cancel+ed|no longer|not (?:happening|the|a|going)))'
  due: ['(?:by|before|until|till|no later than) (?:the )?(?:last day of )?$']
  former:
    - '(?:was|were|had been|used to be|originally|supposed to|told you|(?:i|we|had) said) (?:(?!is |are |will |has |have |until |expires |ends )\S+ ){0,4}$'
    - (?:last|since|back in|this past) (?:the )?$
  moved_to:
    - '(?:(?:is|are) now|now it is|new date is|(?:moved|pushed|slipped|changed|shifted|extended|pulled|delayed|postponed|brought) ~~ (?:to|until|till|through)|(?:moved|pushed|slipped|extended|postponed) (?:to|until)) (?:the )?$'
  correction:
    - '(?:sorry|i mean|i meant|make that|scratch that|correction|no wait|wait no|actually it is),? (?:\S+ ){0,3}$'
  fiscal: ['fiscal|financial year|fy\d*']
  replaced: ['not ~ <month> ~ (?:it is now|now it is)']
  refers_back: ['^<lead_in>(?:(?:that|it|which) is|now it is) (?:on |in |the |now )*(?:<month>|\d|\w{3}\. \d)']
  if_missed: ['^<lead_in>if we miss (?:it|that)']
