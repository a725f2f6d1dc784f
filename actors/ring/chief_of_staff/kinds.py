"""The chief of staff's event types."""

ROLE = "chief-of-staff"

# What it is sent.
SIGNAL = f"{ROLE}.signal"
POD_NOTE = f"{ROLE}.pod_note"
HEALTH = f"{ROLE}.health"
DECISION = f"{ROLE}.decision"
OPEN_BRIEF = f"{ROLE}.open_brief"
DRAFT = f"{ROLE}.draft"
EDIT = f"{ROLE}.edit"
SIGN_OFF = f"{ROLE}.sign_off"
DISCARD = f"{ROLE}.discard"
SETTLE = f"{ROLE}.settle"
PROPOSE_ROW = f"{ROLE}.propose_row"
QUEUE_ROW = f"{ROLE}.queue_row"
DROP_ROW = f"{ROLE}.drop_row"
ACKNOWLEDGE = f"{ROLE}.acknowledge"

# What it writes.
ROUTED = f"{ROLE}.routed"
MEETING = f"{ROLE}.meeting"  # Dated by its start, so that the coming ones are found by time.
NOTED = f"{ROLE}.noted"  # What a note, a change of health or a triage gives a brief, in a signal's shape.
DECIDED = f"{ROLE}.decided"
BRIEF = f"{ROLE}.brief"
BRIEF_MADE = f"{ROLE}.brief_made"
BRIEF_READ = f"{ROLE}.brief_read"
DRAFTED = f"{ROLE}.drafted"
SEND = f"{ROLE}.send"
LOOK_UP = f"{ROLE}.look_up"  # Only ever an outbox row.
QUIET_WATCH = f"{ROLE}.quiet_watch"
PREP = f"{ROLE}.prep"
ARTIFACT_WANTED = f"{ROLE}.artifact_wanted"
ROW = f"{ROLE}.row"
WRITE_ROW = f"{ROLE}.write_row"
TRIAGE = f"{ROLE}.backlog_triage"
ROLL_UP = f"{ROLE}.roll_up"
ESCALATION = f"{ROLE}.escalation"
