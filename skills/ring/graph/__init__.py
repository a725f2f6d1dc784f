"""Microsoft Graph: mail, the calendar, Teams and transcripts."""
