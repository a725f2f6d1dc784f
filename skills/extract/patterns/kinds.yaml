# Words that suggest what kind of call this is. Each kind's share of them is one feature of the call.

kinds:
  sale:
    - demos?|pricing|(?:your|our|list) price|discount\w*|quot(?:e|es|ed)|budget\w*|procurement|purchas\w+|buy|order form|redlines?|signature
    - vendors?|suppliers?|competitors?|evaluat\w+|short ?list\w*|pilot|trial|proof of concept|business case|roi|renewal|sign[ -]?off|c[efo]o
    - (?:our|your) (?:platform|solution|product|software|service|customers|clients|proposal|offer|company|business)|(?:send|sent) (?:\w+ ){0,3}(?:proposal|contract|agreement)
    - per (?:seat|user|month|year|site|location)|cost(?:s|ing)? (?:you|us)|go[ -]live|be live|onboarding|roll ?out|in the running|(?:are you|we are also) (?:looking at|talking to)
  support:
    - (?:ticket|case|reference) (?:number|id)|(?:your|the|this|a) ticket|(?:customer|technical|tech|product|billing|calling|contacting) support|help ?desk
    - error (?:message|code)|(?:an|the|this|what) error|cache|cookies|incognito|browser|password|locked out|log (?:in|out|back in)|restart\w*|reset
    - try (?:it |that )?(?:again|now)|reproduce|troubleshoot\w*|known (?:issue|bug)|workaround|escalate|screenshot|the logs|refund|anything else i can|survey|stopped working|that (?:worked|did it)
  hiring:
    - resume|résumé|cv|salary|compensation|equity|(?:this|the|next|current) (?:role|position|job|employer)|hiring manager|recruiter|talent team|job description
    - notice period|weeks'? notice|(?:could|can) you start|(?:next|2nd|final|1st) round|interview\w*|take[ -]home|your (?:background|career|experience)|for applying|relocat\w+|visa|about (?:a time|yourself)
  meeting:
    - (?:thanks|thank you|welcome|hello|hi),? (?:everyone|everybody)|any (?:other )?(?:objections|comments|updates|topics|business)|(?:next|1st|last|agenda|action) (?:item|topic)s?|in the chat|hand up|the minutes|motion|seconded
    - pull requests?|prs?|merged?|specs?|branch|repo|github|bugs?|debug\w*|tests|benchmarks?|refactor\w*|implementations|release|sprint|stand-?up|retro|backlog|async|working group
    - podcasts?|episodes?|listeners|for listening|(?:the|our) show|co-?host|(?:my|our|today's) guest|subscribe|lecture|next slide
