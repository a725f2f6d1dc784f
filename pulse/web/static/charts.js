// Draws each element's `data-figure` in the page's own colours, and again when those or the figure change.
let library;

function plotly() {
  return (library ??= new Promise((resolve, reject) => {
    const src = document.querySelector("[data-plotly]").dataset.plotly;
    document.head.append(Object.assign(document.createElement("script"), { src, onload: resolve, onerror: reject }));
  }));
}

const axis = {
  gridcolor: "var(--line)", linecolor: "var(--line)", zerolinecolor: "var(--line-strong)",
  automargin: true, fixedrange: true, ticklabelstandoff: 4, title: { standoff: 8 },
};
const theme = JSON.stringify({
  data: { sankey: [{ link: { color: "var(--series-soft)" }, node: { line: { width: 0 } }, textfont: { color: "var(--text)", shadow: "none" } }] },
  layout: {
    font: { family: "var(--font)", size: 12, color: "var(--muted)" },
    colorway: [1, 2, 3, 4, 5, 6].map((n) => `var(--series-${n})`),
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
    margin: { l: 8, r: 8, t: 8, b: 8 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--line-strong)", font: { color: "var(--text)" } },
    xaxis: { ...axis, showgrid: false }, yaxis: axis,
  },
});

function themed(json) {
  const style = getComputedStyle(document.documentElement);
  return JSON.parse(json, (_, value) => {
    const name = typeof value === "string" && value.match(/^var\((--[\w-]+)\)$/);
    return (name && style.getPropertyValue(name[1]).trim()) || value;
  });
}

async function draw() {
  for (const chart of document.querySelectorAll("[data-figure]")) {
    await plotly();
    const { data, layout } = themed(chart.dataset.figure);
    await Plotly.react(chart, data, { template: themed(theme), ...layout }, { displayModeBar: false, responsive: true });
    chart.dataset.drawn = "";
  }
}

draw();
document.addEventListener("refreshed", draw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
