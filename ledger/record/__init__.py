"""The SPICED record and its derivations, as pure functions of a deal's events."""
