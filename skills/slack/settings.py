"""The `slack` setting of `pulse.yaml`. Keys that end in `_from` name an environment variable."""

from typing import Literal

from ledger.editable import Editable
from skills.services.settings import Address, Variable

SKILL = "post_slack"
EVENTS_PATH = "/v1/slack/events"


class SlackSettings(Editable):
    send: bool = False
    mode: Literal["socket", "http"] = "socket"  # How taps and replies arrive.
    token_from: Variable = "SLACK_BOT_TOKEN"
    app_token_from: Variable = "SLACK_APP_TOKEN"  # For `socket`.
    signing_secret_from: Variable = "SLACK_SIGNING_SECRET"  # For `http`.
    url: Address = "https://slack.com/api/"
