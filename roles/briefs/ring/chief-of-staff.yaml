# yaml-language-server: $schema=../brief.schema.json
name: chief-of-staff
version: 1
mission: Turn the principal's day of signals into two short briefs, and send nothing without their sign-off.
mode: single
code: actors.ring.chief_of_staff.agent:ChiefOfStaff

reads: [chief-of-staff.*, "*.escalation", run]

writes:
  # What it is sent.
  - chief-of-staff.signal
  - chief-of-staff.pod_note
  - chief-of-staff.health
  - chief-of-staff.decision
  - chief-of-staff.open_brief
  - chief-of-staff.draft
  - chief-of-staff.edit
  - chief-of-staff.sign_off
  - chief-of-staff.discard
  - chief-of-staff.settle
  - chief-of-staff.propose_row
  - chief-of-staff.queue_row
  - chief-of-staff.drop_row
  - chief-of-staff.acknowledge
  # What it makes of that.
  - chief-of-staff.routed
  - chief-of-staff.meeting
  - chief-of-staff.noted
  - chief-of-staff.decided
  - chief-of-staff.brief
  - chief-of-staff.brief_made
  - chief-of-staff.brief_read
  - chief-of-staff.drafted
  - chief-of-staff.send
  - chief-of-staff.quiet_watch
  - chief-of-staff.prep
  - chief-of-staff.artifact_wanted
  - chief-of-staff.row
  - chief-of-staff.write_row
  - chief-of-staff.backlog_triage
  - chief-of-staff.roll_up

skills:
  - daily_brief
  - quiet_watch
  - meeting_prep
  - backlog_triage
  - backlog_scribe
  - ring_tick
  - sweep_scouts
  - send_mail
  - write_backlog
  - write_artifact  # Without it, a prep has no talking points.
  - post_webhook

spawns: [signal-scout, backlog-sentinel, pipeline-watcher, reuse-scout, intake-triage]

# On the principal's clock.
triggers:
  - {cron: "0 7,17 * * *", skill: daily_brief}
  - {cron: "30 16 * * 1-5", skill: quiet_watch}
  - {cron: "0 15 * * 5", skill: backlog_triage}
  - {cron: "*/15 * * * *", skill: ring_tick}
  - {cron: "50 */2 * * *", skill: sweep_scouts}  # So that one ends just before each brief.

escalates:
  - name: health_dropped
    to: principal
    when: {and: [{">=": [{var: health.weight}, 4]}, {">=": [{var: health.bands_dropped}, 1]}]}
  - name: own_risk
    to: principal
    when: {and: [{var: signal.is_risk}, {var: signal.is_owned_by_principal}]}
  - {name: drafts_waiting, to: principal, when: {">": [{var: drafts.waiting_long}, 5]}}
  - {name: briefs_unread, to: principal, when: {">=": [{var: briefs.unread_in_a_row}, 2]}}
  - {name: regulatory_signal, to: principal, when: {var: signal.is_regulatory}}

# It also refuses to send a draft that the principal has not signed off, or to record a technical decision.
never:
  - read:artifact
  - write:architect.*
  - submit:architect.*
  - read:architect.text
  - write:compliance-checker.*
  - spawn:reviewer
  - spawn:compliance-checker

budget:
  model_usd_per_day: 1
  model_usd_rolling: 10

params:
  high_weight: 4  # From this weight, a stakeholder who asks again is news, and one who is silent gets a draft.
  bands: [green, amber, red]  # The best first.
  finished_states: [closed, done, resolved, completed, removed, cancelled, deleted, merged, won, lost]
  draft_wait_hours: 4
  idle_item_days: 14

  brief:
    form:
      - {holds: know, heading: Things to know, size: 5}
      - {holds: action, heading: Actions, size: 3}
      - {holds: risk, heading: Risks, size: 2}
      - {holds: decision, heading: Decision, size: 1}
    points:
      weight: 2  # Times the sender's weight, from 1 to 5.
      regulatory: 8
      risk: 5
      decision: 3
      action: 3
      customer: 1
      to_principal: 1
      owned: 5
      due_soon: 4
      finished: 2
      note: 2
      routine_meeting: -20  # The day's meetings are listed beside the brief.
      more_signals: 1  # For each further sender in the thread, up to three.
      a_day_old: -1  # Up to three days.
    worth_telling: 4  # A brief is left short sooner than filled with less.
    important: 12  # From this, plain news is held like an action, a risk or a decision that found no place.
    fresh_hours: 24
    due_soon_hours: 48
    hold_days: 3
    stale_days: 14  # A signal that is older than this on arrival is history.
    no_echo_of: 7

  voice:
    greeting: "Hi {names},"
    closing: "Best regards,\n{principal}"
    # A draft that has one of these already gets no second.
    greetings: [hi, hello, dear, hey, good morning, good afternoon, good evening]
    closings: [best, best regards, kind regards, regards, best wishes, thanks, many thanks, thank you, cheers, sincerely]
    replace:
      I hope this email finds you well.: ""
      please do not hesitate to: please
      at your earliest convenience: when you can
      in order to: to
      going forward: from now on
      utilise: use
      utilize: use
      ASAP: as soon as possible
    question: [guarantee, promise, free of charge, at no cost, fully compliant]  # Pointed out, and left as written.
    max_words: 250

  quiet:
    times_usual: 2
    at_least_days: 3
    contacts_for_a_rhythm: 3
    days_by_weight: [20, 15, 10, 7, 5]  # Until someone has a rhythm, for weights 1 to 5.
    subject: Checking in
    text: It has been a little while since we spoke. Is there anything you need from us? I would be glad to find 20 minutes.

  prep:
    minutes_before: 30
    look_back_days: 7
    lines: 5
    meeting: {people: Who is coming, action: You owe them, decision: To decide, risk: May come up, know: Lately}
    sync: {risk: Blockers, decision: To decide, action: Open with you, know: Since last week}
    steering:
      health: Health
      people: Who is coming
      risk: Top risks
      decision: Decisions needed
      decided: Decided this week
      action: Open with you
      know: Progress
