"""The rule files, by their paths in a workspace."""

GATES, PLAYS, FLAGS, FORECAST, PARAMS, PEOPLE, OBSERVER = (
    f"predicates/{name}.json" for name in ("gates", "plays", "flags", "forecast", "params", "people", "observer")
)
QUESTIONS, MEETINGS = "predicates/questions.json", "predicates/meetings.json"
DESK, DELIVERY = "predicates/desk.json", "predicates/delivery.json"
STAGE_MAP, ICP, PRICES = "stages.yaml", "icp.yaml", "prices.yaml"
PLAYBOOK = "playbook.yaml"
RULE_FILES = (
    GATES, PLAYS, FLAGS, FORECAST, PARAMS, PEOPLE, OBSERVER, QUESTIONS, MEETINGS, DESK, DELIVERY, STAGE_MAP, ICP,
    PLAYBOOK, PRICES,
)  # fmt: skip
# Earlier versions of gates. The ledger keeps this text with the others, and it is no file of the workspace.
RETIRED = "ledger:retired-gates.json"
