// The picture is white in any theme, as figures are, since its colours were chosen for white.
const viewStyle = `
.tools, .legend { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; margin: 4px 0 }
input, select, button { font: inherit; color: inherit; background: var(--jp-layout-color1, white); padding: 2px 7px;
  border: 1px solid var(--jp-border-color1, #bbb); border-radius: 3px; max-width: 220px }
.found { flex: 1 }
.panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); gap: 8px }
figure { margin: 0; min-width: 0 }
figcaption { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
figure > div { position: relative; border: 1px solid var(--jp-border-color1, #bbb) }
canvas { display: block; width: 100%; height: max(240px, var(--lgg-height, min(520px, 60vh))); background: white;
  cursor: crosshair; touch-action: none }
dl { position: absolute; top: 4px; left: 4px; max-width: calc(50% - 30px); max-height: calc(100% - 16px); margin: 0;
  padding: 3px 6px; overflow: auto; overflow-wrap: anywhere; font-size: 12px; border: 1px solid #999;
  background: var(--jp-layout-color1, white) }
dl.right { left: auto; right: 4px }
dl div { display: flex; flex-wrap: wrap; justify-content: space-between; column-gap: 10px }
dt { font-weight: bold }
dd { margin: 0 0 0 auto }
.legend > span { max-width: 240px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 4px; border-radius: 50%;
  box-shadow: 0 0 0 1px white; margin-left: 1px }
.bar { position: relative; width: 300px; height: 10px; margin: 2px 48px 18px }
.bar span { position: absolute; top: 11px; transform: translateX(-50%); white-space: nowrap; font-size: 11px }
p { margin: 4px 0 }
.hint { opacity: 0.7 }`;

// A View is the panels, and the tools that act on them all.
class View {
  constructor(data) {
    this.data = data;
    const camera = () => ({ x: 0, y: 0, zoom: 1 }), shared = camera();
    this.panels = data.graphs.map(graph => new Panel(unpackGraph(graph), data.shared ? shared : camera(), this));
    this.legend = make("div", { className: "legend" });
    this.found = make("output", { className: "found" });
    this.matches = [];
    this.colorBy(data.coloring);
  }

  redraw() {
    for (const panel of this.panels) {
      panel.whole = null;
      panel.redraw(0);
    }
  }

  colorBy(index) {
    this.coloringIndex = index;
    const { colors, names, bar, ticks } = this.coloring = this.data.colorings[index];
    const painted = (element, background) => {
      element.style.background = background;
      return element;
    };
    const keys = names.flatMap((name, i) =>
      name ? [make("span", { title: name }, painted(make("i", {}), `rgb(${colors[i]})`), name)] : []);
    if (ticks.length > 0) {
      const labels = ticks.map(tick => make("span", { style: `left: ${100 * tick.at}%` }, tick.label));
      const steps = colors.slice(0, bar).map(color => `rgb(${color})`);
      keys.unshift(painted(make("div", { className: "bar" }, ...labels), `linear-gradient(to right, ${steps})`));
    }
    this.legend.replaceChildren(...keys, this.data.sizes);
    this.redraw();
  }

  // counterpart returns the node that stands in another panel for a panel's node, or -1.
  counterpart(panel, v, other) {
    if (other === panel) return v;
    return this.data.shared && v >= 0 ? other.graph.ids.indexOf(panel.graph.ids[v]) : -1;
  }

  // focus shows a node, or else those that are pinned.
  focus(panel, v) {
    for (const other of this.panels) {
      const u = this.counterpart(panel, v, other);
      other.show(u >= 0 ? u : other.pinned);
    }
  }

  pin(panel, v) {
    for (const other of this.panels) other.pinned = this.counterpart(panel, v, other);
    this.focus(panel, v);
  }

  search(text) {
    text = text.trim().toLowerCase();
    this.matches = this.panels.flatMap(panel => {
      const ranks = text ? panel.find(text) : new Map();
      panel.matched = text ? new Set(ranks.keys()) : null;
      return Array.from(ranks, ([v, rank]) => ({ panel, v, rank }));
    }).sort((a, b) => a.rank - b.rank);
    this.visited = 0;
    const hint = this.matches.length > 0 ? "; Enter goes to each" : "";
    this.found.textContent = text && `${plural(this.matches.length, "node")} found${hint}`;
    this.pin(this.panels[0], -1);
    this.redraw();
  }

  visitNext() {
    if (this.matches.length === 0) return;
    const index = this.visited++ % this.matches.length, { panel, v } = this.matches[index];
    this.found.textContent = `${index + 1} of ${plural(this.matches.length, "node")}`;
    panel.camera.zoom = Math.max(panel.camera.zoom, Math.sqrt(panel.graph.count / 500));
    panel.moveTo(panel.graph.x[v], panel.graph.y[v]);
    this.pin(panel, v);
  }

  tools() {
    const options = this.data.colorings.map(coloring => make("option", {}, coloring.name));
    const menu = make("select", { onchange: () => this.colorBy(menu.selectedIndex) }, ...options);
    menu.selectedIndex = this.coloringIndex;
    const box = make("input", {
      type: "search", placeholder: "Search ids and cells", ariaLabel: "Search ids and cells",
      oninput: () => this.search(box.value),
      onkeydown: event => {
        if (event.key === "Enter") this.visitNext();
      },
    });
    const button = (text, title, act) => make("button", {
      title, onclick: () => this.panels.slice(0, this.data.shared ? 1 : undefined).forEach(act),
    }, text);
    const fit = panel => {
      panel.camera.zoom = 1;
      panel.moveTo(0, 0);
    };
    return make("div", { className: "tools" },
      make("label", {}, "Colour by ", menu), box, this.found,
      button("+", "Zoom in", panel => panel.zoomBy(2)), button("−", "Zoom out", panel => panel.zoomBy(0.5)),
      button("Fit", "Show all", fit));
  }
}

// build takes the data that package view describes.
function build(data) {
  const view = new View(data);
  const hint = "Scroll to zoom, drag to move, point at a node for its row, and click to keep it." +
    (data.graphs.some(graph => graph.strands) ? strandHint : "");
  return [
    make("style", {}, viewStyle), view.tools(),
    make("div", { className: "panels" }, ...view.panels.map(panel => panel.element)), view.legend,
    make("p", { className: "hint" }, hint), make("p", { className: "warning" }, make("b", {}, data.warning)),
  ];
}
