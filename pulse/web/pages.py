"""Puts the pages on the app."""

from fastapi import FastAPI

from pulse.monitoring.monitor import Monitor
from pulse.web import (
    assets,
    forecast,
    navigation,
    pipeline,
    pipeline_csv,
    signin,
    supervisor,
)
from pulse.web.flashes import Flashes

MODULES = (
    assets,
    forecast,
    navigation,
    pipeline,
    pipeline_csv,
    signin,
    supervisor,
)


def add_pages(app: FastAPI, monitor: Monitor) -> None:
    app.state.monitor, app.state.flashes = monitor, Flashes()
    for module in MODULES:
        app.include_router(module.routes)
    if monitor.may_kill:
        app.include_router(supervisor.demo_routes)
    app.state.audiences = navigation.audiences(app)
