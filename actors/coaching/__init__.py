"""The coaching agent: how a rep's technique is, said to that rep alone."""

ROLE = "coaching"
