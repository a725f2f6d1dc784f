# yaml-language-server: $schema=../brief.schema.json
name: architect
version: 1
mission: Take a few architecture decisions at a time through review, compliance and the principal's ack.
mode: single
code: actors.ring.architect.agent:Architect

reads: [architect.*]
writes: [architect.adr]
skills: [post_webhook]
