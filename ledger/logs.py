"""One logging setup for every process: to stderr, readable on a terminal and JSON elsewhere."""

import sys
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

EventDict = MutableMapping[str, Any]
_overheard: ContextVar[list[EventDict] | None] = ContextVar("overheard", default=None)


class _Log:
    """Importing structlog is a tenth of a short command, and most of those log nothing."""

    readable: bool | None = None  # Until it has been put in force.

    def __getattr__(self, level: str) -> Any:
        import structlog

        if self.readable is not None:
            _configure(self.readable)
            self.readable = None
        return getattr(structlog.get_logger(), level)


log = _Log()


def configure_logs(readable: bool) -> None:
    log.readable = readable


def _configure(readable: bool) -> None:
    import structlog

    # Plain tracebacks: richer ones print local variables, which hold people's words.
    console = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
    )
    structlog.configure(
        processors=[
            _divert,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%H:%M:%S" if readable else "iso", utc=not readable),
            *([console] if readable else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]),
        ],
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


@contextmanager
def warnings_kept() -> Iterator[list[EventDict]]:
    """In place of logging them, for someone who is at a browser and not at the server's stderr."""
    token = _overheard.set(kept := list[EventDict]())
    try:
        yield kept
    finally:
        _overheard.reset(token)


def _divert(_: object, level: str, event: EventDict) -> EventDict:
    import structlog

    if level == "warning" and (kept := _overheard.get()) is not None:
        kept.append(event)
        raise structlog.DropEvent
    return event
