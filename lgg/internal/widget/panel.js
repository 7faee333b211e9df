// unpackGraph adds lists of neighbours to a graph's data, and the order in which to draw its nodes.
function unpackGraph(data) {
  const count = data.ids.length;
  const eachEdge = visit => {
    for (let u = 0, i = 0; u < count; u++, i++) {
      for (let v = u; data.edges[i] > 0; i++) visit(u, v += data.edges[i]);
    }
  };
  const starts = new Int32Array(count + 1);
  eachEdge((u, v) => {
    starts[u + 1]++;
    starts[v + 1]++;
  });
  for (let v = 0; v < count; v++) starts[v + 1] += starts[v];
  const neighbors = new Int32Array(starts[count]), ends = starts.slice();
  eachEdge((u, v) => {
    neighbors[ends[u]++] = v;
    neighbors[ends[v]++] = u;
  });
  // The order is scrambled, so that no class covers another by its place in the file.
  // Large nodes are on top in a crowd, and else below.
  const scrambled = v => Math.imul(v, 0x9e3779b1), sign = count > 1000 ? 1 : -1;
  const order = Int32Array.from(data.ids.keys())
    .sort((u, v) => sign * (data.radii[u] - data.radii[v]) || scrambled(u) - scrambled(v));
  return { ...data, count, starts, neighbors, order, strands: data.strands && unpackStrands(data.strands) };
}

// Places run from -span/2 to span/2, on the longer side of a layout.
const span = 100000;
const highlight = "#d55e00";

// A Panel shows one graph. While its camera moves it stretches its last picture, and draws the next in slices of time.
// The camera is the place at the centre and the zoom, which is 1 when all is in sight.
class Panel {
  constructor(graph, camera, view) {
    Object.assign(this, { graph, camera, view, focus: -1, pinned: -1, matched: null, width: 0, height: 0 });
    const title = `${graph.name}: ${plural(graph.count, "node")}, ${plural(graph.neighbors.length / 2, "edge")}`;
    this.canvas = make("canvas", { role: "img", ariaLabel: title, ariaBusy: "true" });
    this.row = make("dl", { hidden: true });
    this.element = make("figure", {}, make("figcaption", {}, title), make("div", {}, this.canvas, this.row));
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    this.listen();
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height || width === this.width && height === this.height) return;
    Object.assign(this, { width, height, dots: Math.min(2, devicePixelRatio), picture: null, whole: null });
    this.canvas.width = Math.ceil(width * this.dots);
    this.canvas.height = Math.ceil(height * this.dots);
    this.redraw(0);
  }

  // scale is the number of pixels in a unit of the layout.
  get scale() {
    const fit = (pixels, size) => Math.max(pixels - 40, 10) / Math.max(size, span / 4);
    return this.camera.zoom * Math.min(fit(this.width, this.graph.width), fit(this.height, this.graph.height));
  }

  // toScreen returns what gives the pixel of a place, for the camera as it is now.
  toScreen() {
    const { scale, width, height, camera: { x, y } } = this;
    return { x: place => width / 2 + (place - x) * scale, y: place => height / 2 - (place - y) * scale };
  }

  // usualRadius grows more slowly than the zoom, so that crowds come apart.
  get usualRadius() {
    const spacing = Math.min(this.width, this.height) / Math.sqrt(this.graph.count);
    return Math.max(0.7, Math.min(6, 0.22 * spacing * this.camera.zoom ** 0.7));
  }

  color(v) { return this.view.coloring.colors[this.graph.colors[this.view.coloringIndex][v]]; }

  // redraw starts a new picture after a delay, and drops any that is under way.
  redraw(delay) {
    if (!this.width) return;
    this.canvas.ariaBusy = "true";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const { graph, dots, canvas: { width, height }, usualRadius } = this;
      const screen = this.toScreen(), seen = { ...this.camera };
      const xs = new Float64Array(graph.count), ys = new Float64Array(graph.count), inSight = [];
      for (let v = 0; v < graph.count; v++) {
        xs[v] = dots * screen.x(graph.x[v]);
        ys[v] = dots * screen.y(graph.y[v]);
        if (xs[v] >= 0 && xs[v] < width && ys[v] >= 0 && ys[v] < height) inSight.push(v);
      }
      const radius = v => dots * usualRadius * graph.radii[v] / 100;
      const nodes = { x: v => xs[v], y: v => ys[v], radius, dots };
      const steps = rasterize(graph, xs, ys, width, height, {
        radius,
        edges: graph.strands && strandImage(graph, inSight, nodes, this.canvas),
        color: v => this.color(v),
        isFaded: v => this.matched !== null && !this.matched.has(v),
      });
      const proceed = () => {
        let step = steps.next();
        for (const end = performance.now() + 12; !step.done && performance.now() < end;) step = steps.next();
        if (!step.done) {
          this.timer = setTimeout(proceed);
          return;
        }
        this.picture = { ...seen, inSight, canvas: make("canvas", { width, height }) };
        this.picture.canvas.getContext("2d").putImageData(step.value, 0, 0);
        if (seen.zoom === 1) this.whole = this.picture;
        this.paint();
        this.canvas.ariaBusy = "false";
      };
      proceed();
    }, delay);
    this.repaint();
  }

  repaint() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.paint();
    });
  }

  paint() {
    if (!this.picture) return;
    const { graph, width, height, focus, usualRadius } = this;
    const pen = this.canvas.getContext("2d"), screen = this.toScreen();
    const x = v => screen.x(graph.x[v]), y = v => screen.y(graph.y[v]);
    const radius = v => Math.max(2.5, usualRadius * graph.radii[v] / 100);
    const disc = (v, size, fill, rim) => {
      pen.beginPath();
      pen.arc(x(v), y(v), size, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: fill, strokeStyle: rim }).fill();
      pen.stroke();
    };
    const cover = paint => Object.assign(pen, { fillStyle: paint }).fillRect(0, 0, width + 1, height + 1);
    pen.setTransform(this.dots, 0, 0, this.dots, 0, 0);
    cover("white");
    for (const picture of new Set([this.whole ?? this.picture, this.picture])) { // The whole fills in what is new.
      const stretch = this.camera.zoom / picture.zoom / this.dots;
      const w = picture.canvas.width * stretch, h = picture.canvas.height * stretch;
      pen.drawImage(picture.canvas, screen.x(picture.x) - w / 2, screen.y(picture.y) - h / 2, w, h);
    }
    pen.lineWidth = 2;
    for (const v of this.matched?.size <= 200 ? this.matched : []) disc(v, radius(v) + 3, "transparent", highlight);
    let named = this.picture.inSight;
    if (focus >= 0) {
      const neighbors = graph.neighbors.subarray(graph.starts[focus], graph.starts[focus + 1]);
      cover("#ffffffb0");
      Object.assign(pen, { lineWidth: neighbors.length > 100 ? 0.4 : 1, strokeStyle: "#444" });
      pen.fillStyle = pen.strokeStyle;
      const size = v => radius(v) + (v === focus ? 4 : 0);
      for (const strand of this.focusStrands) drawStrand(pen, graph, strand, { x, y, radius: size, dots: 1 }, 1);
      for (const v of graph.strands ? [] : neighbors) {
        pen.beginPath();
        pen.moveTo(x(focus), y(focus));
        pen.lineTo(x(v), y(v));
        pen.stroke();
      }
      for (const v of neighbors) disc(v, radius(v), `rgb(${this.color(v)})`, "#333");
      pen.lineWidth = 2.5;
      disc(focus, radius(focus) + 3, `rgb(${this.color(focus)})`, highlight);
      named = neighbors.filter(v => x(v) >= 0 && x(v) < width && y(v) >= 0 && y(v) < height);
    }
    Object.assign(pen, { font: "11px sans-serif", textAlign: "center", fillStyle: "black", strokeStyle: "white" });
    const taken = [];
    for (const v of named.length <= 60 ? named : []) {
      const name = graph.ids[v].slice(0, 24), half = pen.measureText(name).width / 2, top = y(v) - radius(v) - 3;
      if (taken.some(other => Math.abs(other.x - x(v)) < other.half + half && Math.abs(other.top - top) < 11)) continue;
      taken.push({ x: x(v), top, half });
      pen.strokeText(name, x(v), top);
      pen.fillText(name, x(v), top);
    }
    this.row.className = focus >= 0 && x(focus) < width / 2 - 1 ? "right" : "";
  }

  // nodeAt returns the node nearest to a pixel, or -1 if none is near.
  nodeAt(x, y) {
    const { graph, usualRadius } = this, screen = this.toScreen();
    let nearest = -1, least = 6;
    for (let v = 0; v < graph.count; v++) {
      const dx = screen.x(graph.x[v]) - x, dy = screen.y(graph.y[v]) - y;
      const distance = Math.sqrt(dx * dx + dy * dy) - usualRadius * graph.radii[v] / 100;
      if (distance < least) [nearest, least] = [v, distance];
    }
    return nearest;
  }

  // show lights a node and its neighbours, and shows its row. -1 is no node.
  show(v) {
    this.row.style.pointerEvents = v === this.pinned ? "auto" : "none"; // A pinned row can be scrolled and copied.
    if (v === this.focus) return;
    this.focus = v;
    this.focusStrands = v >= 0 && this.graph.strands ? strandsAt(this.graph, u => u === v, Infinity) : [];
    this.row.hidden = v < 0;
    this.repaint();
    if (v < 0) return this.row.replaceChildren();
    const { ids, starts, columns, sets } = this.graph;
    const line = (name, cell) => make("div", {}, make("dt", {}, name), make("dd", {}, cell));
    this.row.replaceChildren(line("id", ids[v]), line("neighbours", (starts[v + 1] - starts[v]).toLocaleString("en")),
      ...rowCounts(this.focusStrands, v).map(([name, rows]) => line(name, rows.toLocaleString("en"))),
      ...columns.filter(column => !column.set || column.set === sets[v])
        .map(column => line(column.name, column.cells[v])));
  }

  // find returns the nodes that have a lower-case text in their id or a cell, each with a rank: 0 if it is the whole
  // id, 1 if it is a whole cell, and else 2.
  find(text) {
    this.lowered ??= [this.graph.ids, ...this.graph.columns.map(column => column.cells)]
      .map(cells => cells.map(cell => cell.toLowerCase()));
    const ranks = new Map();
    this.lowered.forEach((cells, column) => cells.forEach((cell, v) => {
      if (cell.includes(text)) ranks.set(v, Math.min(ranks.get(v) ?? 2, cell === text ? Math.min(column, 1) : 2));
    }));
    return ranks;
  }

  // zoomBy keeps the place under a pixel where it is.
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.scale;
    this.camera.zoom = Math.max(1, Math.min(300, this.camera.zoom * factor));
    const shift = 1 / before - 1 / this.scale;
    this.moveTo(this.camera.x + (x - this.width / 2) * shift, this.camera.y - (y - this.height / 2) * shift);
  }

  moveTo(x, y) {
    const within = place => Math.max(-span / 2, Math.min(span / 2, place));
    Object.assign(this.camera, { x: within(x), y: within(y) });
    for (const panel of this.view.panels) if (panel.camera === this.camera) panel.redraw(60);
  }

  listen() {
    const canvas = this.canvas;
    let drag = null;
    canvas.addEventListener("wheel", event => {
      // The page goes on scrolling if it only slid the picture under the pointer, or if all is in sight.
      const isPassing = event.timeStamp - lastScroll < 300;
      if (!event.ctrlKey && (isPassing || event.deltaY > 0 && this.camera.zoom === 1)) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      this.zoomBy(Math.exp(-Math.max(-200, Math.min(200, pixels)) / 300), event.offsetX, event.offsetY);
    }, { passive: false });
    canvas.ondblclick = event => this.zoomBy(2, event.offsetX, event.offsetY);
    canvas.onpointerdown = event => {
      if (event.button !== 0) return;
      drag = { ...this.camera, fromX: event.offsetX, fromY: event.offsetY, moved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
      if (!drag) return this.view.focus(this, this.nodeAt(event.offsetX, event.offsetY));
      const dx = event.offsetX - drag.fromX, dy = event.offsetY - drag.fromY;
      drag.moved ||= Math.hypot(dx, dy) > 3;
      if (drag.moved) this.moveTo(drag.x - dx / this.scale, drag.y + dy / this.scale);
    };
    canvas.onpointerup = event => {
      if (drag && !drag.moved) this.view.pin(this, this.nodeAt(event.offsetX, event.offsetY));
      drag = null;
    };
    canvas.onpointercancel = () => drag = null;
    canvas.onpointerleave = () => this.view.focus(this, -1);
  }
}

let lastScroll = -Infinity;
document.addEventListener("scroll", event => lastScroll = event.timeStamp, { capture: true, passive: true });

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
