# What coaching looks for on a call, and the drills that it offers.

# A gap closes when its play is done on this many scorable calls in a row.
closes_after_calls: 2
# Unasked messages for one rep, beyond the morning digest. A request to take a deal does not count.
messages_a_day: 3
messages_a_week: 10
# On the rep's own clock. The digest comes when they end. A person in pulse.yaml may have their own.
quiet_hours: {start: "19:00", end: "08:00"}
# The post-call check remarks on a rep who talks more than this share, or for longer than this in one go.
talk_share: 0.65
monologue_s: 150
# Managers see a total only if this many reps are in it.
reps_in_a_total: 3

# A play that is not listed is never scored.
#   minutes, buyers, role: what a call needs for the play to be available on it
#   clauses: for each exit of the play that a seller can work on aloud, the techniques of which one is enough
#   ask: the question that a prep card suggests while the deal lacks that exit
plays:
  "1":
    minutes: 3
    clauses: {icp_fit: [ask.situation], relevance: [ask.pain, ask.impact]}
    ask:
      icp_fit: How does this work today?
      relevance: What made you look at it now?
    drills:
      - title: Two questions before the pitch
        steps: Open your next three calls with one question about how they work and one about what goes wrong. Say nothing of the product until both are answered.
  "2":
    minutes: 4
    clauses:
      situation: [ask.situation]
      pain: [ask.pain]
      impact: [ask.impact]
      critical_event: [ask.criticalEvent]
      decision: [ask.decision]
    ask:
      situation: How does this work today?
      pain: Where does it go wrong most often?
      impact: What does that cost you in a month?
      critical_event: By when does it have to be fixed?
      decision: How will you decide?
    drills:
      - title: Five letters on a card
        steps: Before the call, write one question for each letter that the deal lacks. Tick each as you ask it, and keep five minutes for those left.
      - title: From pain to a number
        steps: Have a colleague name a problem. Ask how often, how long and at what cost, until you can say it as money or hours. Do five rounds.
  "3":
    minutes: 4
    clauses: {two_roles: [ask.decision]}
    ask:
      two_roles: Who else would feel this change?
    drills:
      - title: Who else
        steps: After each problem that they name, ask who else it touches. Leave with one name and a reason to meet them.
  "4":
    minutes: 4
    clauses: {urgency: [ask.impact, ask.criticalEvent], dated: [ask.criticalEvent]}
    ask:
      urgency: What happens if nothing has changed by then?
      dated: Is there a date by which this has to be in place, and who set it?
    drills:
      - title: The cost of waiting
        steps: For three open deals, write what the buyer loses with each month of delay. Put it to them as a question, and let them correct the figure.
  "5":
    minutes: 4
    clauses: {map: [ask.decision], consensus: [ask.decision]}
    ask:
      map: Who could say no?
      consensus: How did you decide the last time you bought something like this?
    drills:
      - title: Walk it backwards
        steps: Start from the signature and ask what has to happen just before, and who does it, until you reach today.
  "6":
    minutes: 4
    role: decider
    clauses: {sponsorship: [ask.impact, summarize]}
    ask:
      sponsorship: What would make this worth your own backing?
    drills:
      - title: The case in a minute
        steps: Say their pain, its cost and their date in under a minute, in their words. Record it, and cut whatever is about you.
  "7":
    minutes: 4
    clauses: {plan_confirmed: [nextStep]}
    ask:
      plan_confirmed: Working back from your date, who owns each step?
    drills:
      - title: A name and a day
        steps: End each call this week by reading out the next three steps, each with an owner and a day. Wait for a yes.
  "8":
    minutes: 4
    buyers: 2
    clauses: {criteria_attributed: [ask.decision]}
    ask:
      criteria_attributed: What will each of you choose on, and which of those matters most?
    drills:
      - title: Round the table
        steps: Ask each person in turn for their one must-have. Play them back with the names, and have the group rank them.
  "9":
    minutes: 4
    clauses: {mapped: [summarize]}
    ask:
      mapped: Before the price, is this still what you need it to do?
    drills:
      - title: Their words first
        steps: For each line of your proposal, find the buyer's quote that it answers. Open with the quotes, and drop the lines that have none.
