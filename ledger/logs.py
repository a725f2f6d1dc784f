"""One logging setup for every process: to stderr, readable on a terminal and JSON elsewhere."""

import sys

import structlog


def configure_logs(readable: bool) -> None:
    # Plain tracebacks: richer ones print local variables, which hold people's words.
    console = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%H:%M:%S" if readable else "iso", utc=not readable),
            *([console] if readable else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]),
        ],
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
