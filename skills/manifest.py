"""Every skill that a brief can list."""

from roles.loader import Manifest

SKILLS = {
    "read_crm_export": Manifest(("write:deal",)),
    "read_transcript": Manifest(("write:activity", "write:document")),
    "extract_evidence": Manifest(("write:evidence",)),
    "read_calendar": Manifest(("write:activity", "write:evidence")),
    "read_hubspot": Manifest(("write:deal", "write:activity", "write:merge")),
    "read_grain": Manifest(("write:activity", "write:document")),
    "read_docusign": Manifest(("write:activity", "write:evidence")),
    "read_leads": Manifest(("write:deal", "write:activity", "write:evidence", "write:merge")),
    "read_invoices": Manifest(("write:invoice",)),
    "read_telemetry": Manifest(("write:reading",)),
    "write_artifact": Manifest(()),
    "score_calls": Manifest(("read:adherence", "write:call_scored", "write:gap_closed")),
    "write_letters": Manifest(("read:call_scored", "write:letter", "write:passed_over")),
    "post_webhook": Manifest(()),
    "post_slack": Manifest(()),
    "measure_stages": Manifest(("read:record", "write:stage_durations"), is_a_job=True),
    "observe": Manifest(
        ("read:record", "write:observer_finding", "write:observer_heartbeat", "write:value_measured"), is_a_job=True
    ),
    "write_forecast": Manifest(("read:record", "write:forecast_digest"), is_a_job=True),
    "verify_chain": Manifest(("write:ledger_fault",), is_a_job=True),
}
