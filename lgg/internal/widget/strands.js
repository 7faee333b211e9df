// A strand is all the rows of a typed graph that lead from one node to another, or join the two without a direction.

const mostStrands = 4000;
const strandHint = " A wider line is more rows. Where edges crowd they are plain lines, until you zoom in or point.";

// unpackStrands turns the steps in a graph's data into the nodes themselves.
function unpackStrands(packed) {
  const numbers = Int32Array.from(packed);
  let mostRows = 1;
  for (let i = 0, u = 0; i < numbers.length; i += 4) {
    numbers[i] = u += numbers[i];
    numbers[i + 1] += u;
    mostRows = Math.max(mostRows, numbers[i + 2]);
  }
  return { numbers, mostRows };
}

// strandsAt returns those with an end that passes a test, from the thinnest, or null if there are more than so many.
function strandsAt({ strands: { numbers } }, isWanted, most) {
  const found = [];
  for (let i = 0; i < numbers.length; i += 4) {
    if (!isWanted(numbers[i]) && !isWanted(numbers[i + 1])) continue;
    const [u, v, rows, kind] = numbers.subarray(i, i + 4);
    if (found.push({ u, v, rows, directed: kind % 2 === 1, bent: kind >= 2 }) > most) return null;
  }
  return found.sort((a, b) => a.rows - b.rows);
}

// rowCounts names and adds up the rows of a node's strands.
function rowCounts(strands, v) {
  const sum = test => strands.reduce((rows, strand) => rows + (test(strand) ? strand.rows : 0), 0);
  return [
    ["rows out", sum(strand => strand.directed && strand.u === v)],
    ["rows in", sum(strand => strand.directed && strand.v === v)],
    ["rows", sum(strand => !strand.directed)],
  ].filter(([, rows]) => rows > 0);
}

// strandImage returns an ImageData of the strands at the nodes in sight, or null if they are too many.
function strandImage(graph, inSight, nodes, { width, height }) {
  const seen = new Set(inSight), strands = strandsAt(graph, v => seen.has(v), mostStrands);
  if (!strands) return null;
  const pen = make("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  Object.assign(pen, { fillStyle: "white" }).fillRect(0, 0, width, height);
  const isCrowded = strands.length > 300;
  for (const strand of strands) {
    const level = isCrowded ? 200 - 130 * Math.sqrt(strand.rows / (graph.strands.mostRows + 10)) : 120;
    pen.fillStyle = pen.strokeStyle = `rgb(${level},${level},${level})`;
    drawStrand(pen, graph, strand, nodes, isCrowded ? 0.5 : 1);
  }
  return pen.getImageData(0, 0, width, height);
}

// drawStrand draws a line, a curve that keeps to its right, or a loop below.
// Nodes gives their places and radii.
function drawStrand(pen, graph, { u, v, rows, directed, bent }, { x, y, radius, dots }, boldness) {
  const { mostRows } = graph.strands;
  pen.lineWidth = dots * boldness * (1 + Math.min(4, mostRows - 1) * (rows - 1) / Math.max(1, mostRows - 1));
  const step = ([fromX, fromY], angle, length) => [fromX + length * Math.cos(angle), fromY + length * Math.sin(angle)];
  const from = [x(u), y(u)], to = [x(v), y(v)], length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const turn = bent ? Math.min(0.35, 28 * dots / length) : 0;
  const [leaving, arriving] = u === v ? [0.9, 2.2] : [heading + turn, heading + Math.PI - turn];
  const reach = u === v ? radius(u) + 22 * dots : length / 3;
  const head = directed ? 7 * dots * boldness + 2 * pen.lineWidth : 0, tip = step(to, arriving, radius(v) + dots);
  pen.beginPath();
  pen.moveTo(...step(from, leaving, radius(u)));
  pen.bezierCurveTo(...step(from, leaving, reach), ...step(to, arriving, reach), ...step(tip, arriving, 0.85 * head));
  pen.stroke();
  if (!directed) return;
  pen.beginPath();
  for (const corner of [tip, step(tip, arriving + 0.36, head), step(tip, arriving - 0.36, head)]) pen.lineTo(...corner);
  pen.fill();
}
