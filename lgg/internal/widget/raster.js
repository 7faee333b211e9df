// A canvas is too slow at a hundred thousand lines, so graphs are drawn here, dot by dot.

// rasterize returns an ImageData of a graph whose nodes are at xs and ys, in dots. The look gives each node's radius
// and colour, and says whether it is faded; it may also have an image of the edges. It yields often, so that its caller
// can pause or drop it.
function* rasterize(graph, xs, ys, width, height, look) {
  const image = look.edges ?? (yield* edgeImage(graph, xs, ys, width, height));
  for (const faded of [true, false]) {
    for (let i = 0; i < graph.count; i++) {
      const v = graph.order[i];
      if (look.isFaded(v) === faded) addDisc(image, xs[v], ys[v], look.radius(v), look.color(v), faded ? 0.1 : 1);
      if (i % 4096 === 0) yield;
    }
  }
  return image;
}

function* edgeImage(graph, xs, ys, width, height) {
  const ink = new Float32Array(width * height);
  const isIn = v => xs[v] >= 0 && xs[v] < width && ys[v] >= 0 && ys[v] < height;
  const passing = graph.neighbors.length / 2 > 20000 ? 0 : 0.3; // Edges with no end in sight are faint, or only fog.
  let work = 0;
  for (let u = 0; u < graph.count; u++) {
    for (let i = graph.starts[u + 1] - 1; i >= graph.starts[u] && graph.neighbors[i] > u; i--) {
      const v = graph.neighbors[i], weight = isIn(u) || isIn(v) ? 1 : passing;
      work += 4 + (weight && addLine(ink, width, height, xs[u], ys[u], xs[v], ys[v], weight));
      if (work > 2e5) {
        work = 0;
        yield;
      }
    }
  }
  return shade(ink, width, height);
}

// addLine inks the part of a line that is in the picture, smoothly, and returns its length in dots.
function addLine(ink, width, height, x0, y0, x1, y1, weight) {
  const isWide = Math.abs(x1 - x0) >= Math.abs(y1 - y0);
  // The line runs along a, and drifts along b.
  const a0 = (isWide ? x0 : y0) - 0.5, a1 = (isWide ? x1 : y1) - 0.5;
  const b0 = (isWide ? y0 : x0) - 0.5, b1 = (isWide ? y1 : x1) - 0.5;
  const aEnd = isWide ? width : height, bEnd = isWide ? height : width;
  const aStride = isWide ? 1 : width, bStride = isWide ? width : 1;
  if (a0 === a1 || Math.max(b0, b1) < 0 || Math.min(b0, b1) >= bEnd - 1) return 0;
  const slope = (b1 - b0) / (a1 - a0);
  weight *= Math.sqrt(1 + slope * slope);
  const first = Math.max(0, Math.ceil(Math.min(a0, a1))), last = Math.min(aEnd - 1, Math.floor(Math.max(a0, a1)));
  for (let a = first, b = b0 + slope * (first - a0); a <= last; a++, b += slope) {
    if (b < 0 || b >= bEnd - 1) continue;
    const row = b | 0, dot = a * aStride + row * bStride, share = weight * (b - row);
    ink[dot] += weight - share;
    ink[dot + bStride] += share;
  }
  return Math.max(0, last - first);
}

// shade darkens each dot by its ink, and the less for each line, the more a typical dot has.
function shade(ink, width, height) {
  let sum = 0, inked = 0;
  for (let dot = 0; dot < ink.length; dot++) {
    sum += ink[dot];
    if (ink[dot] > 0) inked++;
  }
  const rate = Math.min(1.2, 0.45 * inked / (sum || 1));
  const image = new ImageData(width, height), data = image.data;
  for (let dot = 0; dot < ink.length; dot++) {
    data[4 * dot] = data[4 * dot + 1] = data[4 * dot + 2] = 125 + 130 / (1 + rate * ink[dot]);
    data[4 * dot + 3] = 255;
  }
  return image;
}

// addDisc paints a node. A large one has a dark rim.
function addDisc({ data, width, height }, x, y, radius, color, opacity) {
  const right = Math.min(width - 1, x + radius), bottom = Math.min(height - 1, y + radius);
  for (let row = Math.max(0, Math.floor(y - radius)); row <= bottom; row++) {
    for (let column = Math.max(0, Math.floor(x - radius)); column <= right; column++) {
      const depth = radius + 0.5 - Math.sqrt((column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2);
      if (depth <= 0) continue;
      const cover = opacity * Math.min(1, depth), light = radius >= 3 && depth < 1.5 ? 0.7 : 1;
      const at = 4 * (row * width + column);
      for (let i = 0; i < 3; i++) data[at + i] += cover * (light * color[i] - data[at + i]);
    }
  }
}
