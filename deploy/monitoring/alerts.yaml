# `critical` means that writes are refused, or soon will be. `warning` waits for working hours.
groups:
  - name: pulse-service
    rules:
      - alert: PulseDown
        expr: up{job="pulse"} == 0 or absent(up{job="pulse"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Pulse does not answer scrapes. Start `pulse serve`, or check the scraper's token."}
      - alert: PulseDatabaseDown
        expr: pulse_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The database is not answering, so writes get 503."}
      - alert: PulseSupervisorSilent
        expr: pulse_supervisor_up == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The supervisor is not answering, so a shard that fails will not be replaced."}
      - alert: PulseWriterMissing
        expr: pulse_ready == 0 and pulse_database_up == 1 and pulse_supervisor_up == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "Some partitions have no writer."}
      - alert: PulseEscalated
        expr: pulse_escalated == 1
        labels: {severity: critical}
        annotations: {summary: "Shards kept failing and no more are started. Fix the cause, then run `pulse resume`."}
      - alert: PulseNoStandby
        expr: pulse_standbys == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "There is no warm standby, so a failover has to wait for a new process."}
      - alert: PulseFrequentFailovers
        expr: increase(pulse_failovers_total[15m]) > 3
        labels: {severity: warning}
        annotations: {summary: "Writers keep being lost. The Supervisor page gives each cause."}
      - alert: PulseSlowCommits
        expr: histogram_quantile(0.95, rate(pulse_commit_duration_seconds_bucket[5m])) > 2.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "One commit in 20 on the {{ $labels.stream }} stream takes over 2.5 s."}
      - alert: PulseQueueBacklog
        expr: pulse_queue_events > 20000
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Events for the {{ $labels.stream }} stream come faster than they are written."}
      - alert: PulseFollowerBehind
        expr: pulse_follower_lag_events > 5000
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.role }} is not keeping up with the {{ $labels.stream }} stream."}

  - name: pulse-attention
    rules:
      - alert: PulseSourceStale
        expr: pulse_source_stale == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.source }} has gone silent. Try `pulse doctor`."}
      - alert: PulseObserverStale
        expr: pulse_observer_stale == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The observer's pass is overdue. Run `pulse observe`."}
      - alert: PulseMessagesWaiting
        expr: sum without (state) (pulse_outbox_messages{state=~"failed|unknown|held"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Messages wait for someone to retry or drop them. See `pulse outbox`."}
      - alert: PulseDeadLetters
        expr: pulse_dead_letters > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Events have been set aside. See `pulse dead-letters`."}
      - alert: PulseCapDenied
        expr: increase(pulse_cap_denials_total[1h]) > 0
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.role }} tried something that its brief does not grant."}
      - alert: PulseEditRefused
        expr: pulse_edit_refused == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "An edit was refused, and `pulse serve` will not start again until it is mended."}
      - alert: PulseModelBudgetLow
        expr: pulse_model_spend_usd / (pulse_model_budget_usd > 0) > 0.8
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.role }} has spent over 80% of its {{ $labels.window }} budget."}
      - alert: PulseModelAccountCapped
        expr: pulse_model_account_capped == 1
        labels: {severity: warning}
        annotations: {summary: "The Anthropic account is at its monthly cap, so no model calls are made."}
