"""Each skill, and the capabilities that a brief must grant before it may list the skill."""

SKILLS = {
    "read_crm_export": ("write:deal",),
    "read_transcript": ("write:activity", "write:document"),
    "extract_evidence": ("write:evidence",),
}
