// Draws each `.chart` from the figure inside it. Plotly is loaded only once a page has a chart.

const CONFIG = { displayModeBar: false, showTips: false };
const FONT = getComputedStyle(document.body).fontFamily;
const AXIS = {
  automargin: true,
  fixedrange: true,
  zeroline: false,
  ticklabelstandoff: 6,
  gridcolor: "var(--line)",
  linecolor: "var(--line)",
  title: { standoff: 10 },
};
const THEME = {
  paper_bgcolor: "rgba(0,0,0,0)",
  plot_bgcolor: "rgba(0,0,0,0)",
  colorway: [0, 1, 2, 3, 4, 5, 6, 7].map((index) => `var(--c${index})`),
  font: { color: "var(--muted)", size: 12, family: FONT },
  barcornerradius: 3,
  margin: { t: 8, r: 8, b: 8, l: 8 },
  legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
  hoverlabel: {
    bgcolor: "var(--surface)",
    bordercolor: "var(--edge)",
    font: { color: "var(--text)", family: FONT },
    namelength: 60,
  },
  xaxis: { ...AXIS, showgrid: false, spikecolor: "var(--edge)", spikethickness: -1 },
  yaxis: AXIS,
};

let plotlyLoaded;
function loadPlotly() {
  plotlyLoaded ??= new Promise((onload, onerror) => {
    const src = document.querySelector("[data-plotly]").dataset.plotly;
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return plotlyLoaded;
}

// Plotly needs literal colours, so the browser is asked what each variable is in this theme.
function withLiteralColours(figure) {
  const probe = document.body.appendChild(document.createElement("i"));
  const known = {};

  function literal(text) {
    const [variable, opacity] = text.split(" "); // "var(--accent) 20%" is see-through
    probe.style.color = variable;
    const { color } = getComputedStyle(probe);
    return opacity ? color.replace(/rgb\((.*)\)/, `rgba($1, ${parseFloat(opacity) / 100})`) : color;
  }

  function resolve(value, key) {
    if (Array.isArray(value)) return value.map((item) => resolve(item, key));
    if (value && typeof value === "object") {
      const entries = Object.entries(value).map(([name, item]) => [name, resolve(item, name)]);
      return Object.fromEntries(entries);
    }
    const isVariable = key.includes("color") && String(value).startsWith("var(");
    return isVariable ? (known[value] ??= literal(value)) : value;
  }

  const resolved = resolve(figure, "");
  probe.remove();
  return resolved;
}

// Tells the page, which may take over by cancelling the event. Returns whether it did not.
function announce(plot, name, detail) {
  return plot.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, cancelable: true }));
}

// Returns whether Plotly may also do what it does on a click.
function followLink(plot, point) {
  const href = point?.data?.links?.[point.pointNumber];
  if (href && announce(plot, "webmine:follow", href)) location.assign(href);
  return !href;
}

const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect: box } of entries) {
    const drawn = target.querySelector(".main-svg").getBoundingClientRect();
    const isOff = Math.abs(drawn.width - box.width) > 1 || Math.abs(drawn.height - box.height) > 1;
    if (box.width && isOff) Plotly.relayout(target, { autosize: true });
  }
});

function watch(plot) {
  resizes.observe(plot);
  plot.on("plotly_click", ({ points }) => followLink(plot, points?.[0]));
  plot.on("plotly_icicleclick", ({ points }) => followLink(plot, points?.[0]));
  plot.on("plotly_hover", ({ points }) => announce(plot, "webmine:hover", points?.[0]));
  plot.on("plotly_unhover", () => announce(plot, "webmine:hover", null));
}

async function draw(chart) {
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
  const figure = withLiteralColours({ data, layout: { ...layout, template: { layout: THEME } } });
  const plot = chart.querySelector("div");
  const isNew = !plot.hasChildNodes();
  await Plotly.react(plot, { ...figure, config: CONFIG });
  if (isNew) watch(plot);
  chart.classList.toggle(
    "linked",
    data.some((trace) => trace.links),
  );
  chart.classList.add("drawn");
}

async function drawAll(selector) {
  for (const chart of document.querySelectorAll(selector)) {
    await loadPlotly();
    if (chart.isConnected) await draw(chart);
    await new Promise((next) => setTimeout(next)); // so that it is painted before the next one is begun
  }
}

drawAll(".chart");
document.addEventListener("webmine:theme", () => drawAll(".chart"));
document.addEventListener("htmx:afterSettle", () => drawAll(".chart:not(.drawn)"));
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (!target.matches?.(".js-plotly-plot")) return;
  resizes.unobserve(target);
  Plotly.purge(target);
});
