"""Puts the pages on the app."""

from fastapi import FastAPI

from pulse.monitoring.monitor import Monitor
from pulse.web import (
    adrs,
    assets,
    backtest,
    escalations,
    forecast,
    me,
    navigation,
    pipeline,
    pipeline_csv,
    ring_desk,
    ring_scouts,
    ring_steward,
    rules,
    signin,
    supervisor,
)
from pulse.web.deal import artifacts as deal_artifacts
from pulse.web.deal import forms as deal_forms
from pulse.web.deal import pages as deal_pages
from pulse.web.flashes import Flashes

MODULES = (
    adrs,
    assets,
    backtest,
    forecast,
    deal_artifacts,
    deal_forms,
    deal_pages,
    escalations,
    me,
    rules,
    navigation,
    pipeline,
    pipeline_csv,
    ring_desk,
    ring_scouts,
    ring_steward,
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
