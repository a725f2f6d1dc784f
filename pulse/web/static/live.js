// Fetches the page again, and swaps in each element that has an `id` and `data-live="seconds"`.
const regions = () => [...document.querySelectorAll("[data-live][id]")];
let isPressed = false; // A button that is replaced between press and release gets no click.
for (const kind of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(kind, () => (isPressed = kind === "pointerdown"));
}

function isInUse(region) {
  const focused = document.activeElement, selection = getSelection();
  const isTyping = region.contains(focused) && focused.matches("input, select, textarea");
  return isPressed || isTyping || (!selection.isCollapsed && region.contains(selection.anchorNode));
}

function swap(region, fresh) {
  const all = (within, what) => [...within.querySelectorAll(what)];
  const focusable = "a, button, summary", focused = all(region, focusable).indexOf(document.activeElement);
  const scrolled = all(region, ".scroll").map((it) => it.scrollLeft);
  all(region, "details").forEach((it, n) => all(fresh, "details")[n]?.toggleAttribute("open", it.open));
  for (const chart of all(region, "[data-figure]")) { // A drawn chart is kept, so that it does not flicker.
    const next = fresh.querySelector(`#${CSS.escape(chart.id)}`);
    if (next) chart.dataset.figure = next.dataset.figure;
    next ? next.replaceWith(chart) : window.Plotly?.purge(chart);
  }
  region.replaceWith(fresh);
  all(fresh, ".scroll").forEach((it, n) => (it.scrollLeft = scrolled[n] ?? 0));
  all(fresh, focusable)[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  const headers = { Accept: "text/html", "X-Live-Refresh": "1" };
  const answer = await fetch(location.href, { headers, signal: AbortSignal.timeout(15000) });
  if (answer.redirected) return location.reload(); // The session has ended.
  if (!answer.ok) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const region of regions()) {
    const fresh = page.getElementById(region.id);
    if (fresh && !isInUse(region)) swap(region, document.adoptNode(fresh));
  }
  document.dispatchEvent(new Event("refreshed"));
}

while (regions().length) {
  const seconds = Math.min(...regions().map((it) => Number(it.dataset.live) || 5));
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  if (!document.hidden) document.getElementById("live-trouble").hidden = await refresh().then(() => true, () => false);
}
