"""The Slack app that Pulse needs, in the form that Slack takes when an app is made from a manifest."""

from typing import Any

SCOPES = ("chat:write", "im:write", "im:history", "users:read", "users:read.email")


def app_manifest(request_url: str | None) -> dict[str, Any]:
    """With no URL it is for Socket Mode."""
    where = {"request_url": request_url} if request_url else {}
    return {
        "display_information": {"name": "Pulse", "description": "Deal handoffs, and private coaching"},
        "features": {
            "bot_user": {"display_name": "Pulse", "always_online": False},
            # Without the second, nobody can reply.
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "event_subscriptions": {**where, "bot_events": ["message.im"]},
            "interactivity": {**where, "is_enabled": True},
            "socket_mode_enabled": not request_url,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
