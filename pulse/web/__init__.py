"""The dashboard: Jinja pages on the web app.

To add a page, write a module here and a template in templates/, and list the module in `pages.MODULES`:

    routes = page_routes()                                   # from pulse.web.visits

    @routes.get("/things")
    @allow(*DEAL_READERS)                                    # from pulse.access.viewers; or allow("rep", "md")
    def things(visit: Visiting, q: str = "") -> Response:    # A plain `def` runs in a thread.
        return visit.render("things.html", things=find(visit.reader, q))

    @routes.post("/things/notes")
    @allow("rep", *MANAGERS)
    def note(visit: Visiting) -> Response:
        visit.write({"type": "note", "deal": visit.field("deal"), "by": visit.viewer.name, "note": visit.field("note")})
        return visit.done("Your note is saved.")             # Back to the form's page, with the message.

Roles. A route with no `@allow`, in /v1 too, is refused to everyone. `visit.viewer`, or `request.user`, has `name` and
`role`. PULSE_API_TOKEN is an operator. Add each route to tests/web/test_roles.py. `rendering.LINKS` shows a link, and
picks each role's home, once its route exists and allows the role. A page about deals takes `page_routes(DealRoute)`.

Forms. Build them with `ui.form`; CSRF is checked before the handler runs. A PulseError from a POST goes back to the
form's page as its message, with what was typed. From a GET it becomes an error page. `visit.form` holds the fields and
files. `visit.write(*events)` fills in `key`, `at` and `source`, and `visit.sender()` is for `load` and the like. Both
write as the viewer, and refuse what pulse/access/writes.py does not let that person say; ask its `manages` and `is_on`
which forms to show. `visit.sender(derived_for=deal)` is for what Pulse itself reads from a transcript, calendar or tap,
which may be the buyer's word: give its Job `takes_events=False`. `visit.monitor` has the status.

Templates extend base.html, and fill the blocks `title`, `content` and perhaps `subtitle`, `actions` and `head`. They
escape everything, and fail on an undefined name. They get `viewer`, `path`, `query`, `ui` (the macros of ui.html),
`static(name)`, `with_query(sort="x", page=None)`, `may(path)` and the filters of filters.py. The policy allows no
inline script and no `style` attribute: use <meter>, SVG or a class. static/pulse.css lists its components at the top,
and a page's own file goes in `head`: `{{ ui.stylesheet("things.css") }}`.
Import macros of your own `with context`.

Charts. `{{ ui.chart("id", {"data": [...], "layout": {...}}, "What it shows") }}`. plotly.js is fetched only where
there is one. A colour may be "var(--accent)", or any other of the stylesheet's, and text in a figure stays text.

Live refresh. An element with an `id` and `data-live="2"` is fetched again every two seconds, with its charts.

Tests. See tests/support/browser.py, and the fixtures in tests/web/conftest.py.
"""
