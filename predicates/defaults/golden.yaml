# Every change to the rules has to keep these cases. A case checks only what its `expect` names.
# The margins are wide, so that tightening a gate or tuning a threshold breaks none, and dropping a rule does.
cases:
  - name: textbook
    says: &all
      situation.keyMoments: [forty vans, three depots, paper rotas, night shifts, two planners]
      situation.icpFit: true
      situation.strategicRelevance: true
      situation.meetingBooked: true
      pain.risksSurfaced: [missed visits, overtime, fines]
      impact.hypothesis: fewer missed visits
      impact.projected.rationalImpact: $4,000 a week in fines
      impact.projected.emotionalImpact: no more weekend calls
      impact.realized.firstValueDate: 2026-01-05
      impact.realized.realizedValue: $9,000 saved
      impact.realized.recurringImpactScore: 80
      impact.realized.reviewComplete: true
      criticalEvent.date: 2026-09-30
      criticalEvent.consequence: we lose the licence
      criticalEvent.urgency: it cannot wait
      decision.criteria: [works offline, price, support]
      decision.process: [pilot, board vote]
      decision.rolesPresent: [user, champion, decider]
      decision.playCalled: consult
      decision.stakeholderMapComplete: true
      decision.consensusPath: true
      decision.deciderMeetingHeld: true
      decision.sponsorship: true
      decision.mapConfirmed: true
      decision.workshopHeld: true
      commercial.proposalPresented: true
      commercial.proposalMapped: true
      commercial.proposalAccepted: true
      commercial.termsExchanged: true
      commercial.concessions: one month free
      commercial.tradeConverged: true
      commercial.paperSigned: true
      commercial.executionReady: true
      commercial.kickoffScheduled: true
      commercial.onboardingLaunched: true
      expansion.hypothesis: the northern depots
      expansion.persona: COO
      expansion.impactBasis: fewer fines
    events:
      - {type: deal, name: Rollout, amount: 500000, currency: USD, owner: rep, close_date: 2026-06-30, forecast_category: commit}
      - {type: activity, kind: meeting, people: [buyer, champion, decider], document: a, topics: [pricing]}
      - {type: activity, kind: booking, scheduled_for: 2026-01-12T12:00:00Z}
    covered_days: &live {calls: 999, calendar: 999, mail: 999, crm: 999, activity: 999}
    expect:
      gates: {G1: true, G2: true, G3: true, G4: true, G5: true}
      plays: {"1": exited, "2": exited, "3": exited, "4": exited, "5": exited, "6": exited, "7": exited, "8": exited,
              "9": exited, "10": exited, "11": exited, "12": exited, E1: not_due, E2: not_due}
      flags: {ce_slip: false, champion_change: false, dark_gap: false, verified_gap: false, single_thread: false,
              contradiction: false, motion_without_progress: false, competitor: false, close_date_passed: false,
              close_date_pushed: false, no_next_meeting: false, no_decider: false, ghosted: false,
              pricing_not_discussed: false, stalled_in_stage: false, stage_unmapped: false, no_amount: false}
      band: commit

  # Each clause of each gate, missing alone.
  - {name: G1-needs-a-meeting, says: *all, unsaid: [situation.meetingBooked], expect: {gates: {G1: false}}}
  - {name: G1-needs-fit, says: *all, unsaid: [situation.icpFit], expect: {gates: {G1: false}, plays: {"1": due}}}
  - {name: G1-needs-a-fact, says: *all, unsaid: [situation.keyMoments], expect: {gates: {G1: false}}}
  - {name: G2-needs-criteria, says: *all, unsaid: [decision.criteria], expect: {gates: {G2: false}, plays: {"8": due}}}
  - {name: G2-needs-a-deadline, says: *all, unsaid: [criticalEvent.date], expect: {gates: {G2: false}}}
  - {name: G2-needs-a-yes, says: *all, unsaid: [commercial.proposalAccepted], expect: {gates: {G2: false}}}
  - {name: G3-needs-paper, says: *all, unsaid: [commercial.paperSigned], expect: {gates: {G3: false}, plays: {"11": due}}}
  - {name: G3-needs-a-kickoff, says: *all, unsaid: [commercial.kickoffScheduled], expect: {gates: {G3: false}, plays: {"12": due}}}
  - {name: G4-needs-first-value, says: *all, unsaid: [impact.realized.firstValueDate], expect: {gates: {G4: false}}}
  - {name: G4-needs-a-review, says: *all, unsaid: [impact.realized.reviewComplete], expect: {gates: {G4: false}}}
  - {name: G5-needs-a-hypothesis, says: *all, unsaid: [expansion.hypothesis], expect: {gates: {G5: false}}}
  - {name: G5-needs-a-persona, says: *all, unsaid: [expansion.persona], expect: {gates: {G5: false}}}
  - {name: G5-needs-a-basis, says: *all, unsaid: [expansion.impactBasis], expect: {gates: {G5: false}}}

  - name: a-new-lead
    events: [{type: deal, name: Lead}]
    expect:
      gates: {G1: false}
      plays: {"1": due, "2": not_due, "3": not_due, "4": not_due, "5": not_due, "6": not_due, "7": not_due,
              "8": not_due, "9": not_due, "10": not_due, "11": not_due, "12": not_due}
      band: pipeline
  - name: discovery-is-unfinished
    says: *all
    unsaid: [impact.projected.rationalImpact, impact.projected.emotionalImpact, decision.playCalled, criticalEvent.urgency]
    events: [&two {type: activity, kind: meeting, people: [buyer, champion]}]
    expect: {plays: {"2": due, "3": due, "4": due}}
  - {name: no-map, says: *all, unsaid: [decision.stakeholderMapComplete], events: [*two], expect: {plays: {"5": due}}}
  - {name: no-sponsor, says: *all, unsaid: [decision.sponsorship], events: [*two], expect: {plays: {"6": due}}}
  - {name: no-plan, says: *all, unsaid: [decision.mapConfirmed], events: [*two], expect: {plays: {"7": due}}}
  - name: an-unmapped-proposal
    says: *all
    unsaid: [commercial.proposalMapped, commercial.termsExchanged]
    events: [*two]
    expect: {plays: {"9": due, "10": due}}

  - name: gone-dark
    events: [*two]
    day: 120
    covered_days: *live
    expect: {flags: {dark_gap: true}, plays: {E1: due}}
  - {name: a-dead-feed-is-no-dead-deal, events: [*two], day: 120, expect: {flags: {dark_gap: false}}}
  - name: back-from-the-dark
    events: [*two, {type: activity, kind: email, side: buyer, day: 120}]
    day: 120
    covered_days: *live
    expect: {flags: {dark_gap: false}, plays: {E1: exited, E2: due}}
  - name: ghosted
    events: [*two, &mail {type: activity, kind: email, side: seller, day: 1}, *mail, *mail, *mail, *mail, *mail]
    day: 60
    covered_days: *live
    expect: {flags: {ghosted: true}}
  - name: a-slip
    says: {criticalEvent.date: 2026-03-31}
    events:
      - &committed {type: deal, forecast_category: commit}
      - {type: evidence, field: criticalEvent.date, value: 2026-09-30, side: buyer, day: 1}
    expect: {flags: {ce_slip: true}, band: best_case}
  - name: the-champion-leaves-and-a-rival-comes
    says: {decision.championChange: true, decision.competitors: Rival}
    events: [*committed]
    expect: {flags: {champion_change: true, competitor: true}, band: best_case}
  - name: no-criteria
    says: {decision.criteria: null}
    events: [*committed]
    expect: {flags: {verified_gap: true}, band: pipeline}
  - name: a-contradiction
    says: {situation.icpFit: false}
    events: [{type: evidence, field: situation.icpFit, value: true, side: buyer, day: 1}]
    expect: {flags: {contradiction: true}}
  - name: calls-that-go-nowhere
    says: *all
    unsaid: [decision.rolesPresent, decision.deciderMeetingHeld, commercial.termsExchanged]
    events: [&call {type: activity, kind: meeting, people: [buyer], document: a, day: 1}, *call, *call, *call, *call, *call]
    covered_days: *live
    expect:
      flags: {single_thread: true, motion_without_progress: true, no_decider: true, pricing_not_discussed: true,
              no_next_meeting: true}
  - name: a-neglected-crm
    events:
      - {type: deal, crm_stage: A stage that nobody mapped, close_date: 2026-01-10}
      - {type: deal, close_date: 2026-01-20, day: 1}
      - {type: deal, close_date: 2026-01-30, day: 2}
      - {type: deal, close_date: 2026-02-10, day: 3}
    day: 400
    covered_days: *live
    expect: {flags: {stage_unmapped: true, close_date_pushed: true, close_date_passed: true, stalled_in_stage: true}}
  - name: no-amount
    says: {commercial.proposalPresented: true}
    stages: {Late: {stage: COMMIT}}
    events: [{type: deal, crm_stage: Late}]
    expect: {flags: {no_amount: true}}

  - name: a-quote-at-list-price
    events:
      - {type: quote, currency: USD, term_months: 36, payment_days: 0,
         lines: [{product: seats, unit_price: 40, billing: month, quantity: 100}]}
    expect: {desk: {discount: passes, line_discount: passes, term: passes, payment: passes}}
  - name: a-giveaway
    events:
      - {type: quote, currency: USD, term_months: 1, payment_days: 365,
         lines: [{product: seats, unit_price: 40, billing: month, quantity: 100, discount: 90}]}
    expect: {desk: {discount: fails, line_discount: fails, term: fails, payment: fails}}
  - name: accepted-and-unsigned
    says: *all
    unsaid: [commercial.paperSigned]
    expect: {sale: {unsigned: true, uninvoiced: false, opened_lead: false}}
  - {name: signed-and-uninvoiced, says: {commercial.paperSigned: true}, expect: {sale: {unsigned: false, uninvoiced: true}}}
  - name: an-overdue-invoice
    says: {commercial.paperSigned: true}
    events: [{type: invoice, invoice: "1", state: issued, amount: 900, currency: USD, due: 2026-02-04}]
    day: 60
    expect: {sale: {uninvoiced: false, overdue: true}}
  - name: readings-show-value-and-risk
    events:
      - {type: reading, metric: hours_saved, value: 900}
      - &idle {type: reading, metric: active_users_percent, value: 1}
    expect: {sale: {first_value: true, at_risk: true}}
  - name: a-metric-recovers
    events: [*idle, {type: reading, metric: active_users_percent, value: 99, day: 1}]
    expect: {sale: {first_value: false, at_risk: false}}
  - {name: G5-opens-a-lead, says: *all, expect: {sale: {opened_lead: true}}}

  - name: a-call
    call: |
      Ana: Thanks for making the time. What happens if this is not fixed?
      Dana: Our licence audit is on March 31, so we need to be live by March 31.
      Ana: I am told that you hate your spreadsheets. Is anyone else in the running?
      Dana: We are also evaluating Routewise.
    expect:
      heard: {criticalEvent.date: true, decision.competitors: true, pain.risksSurfaced: false, commercial.proposalAccepted: false}
