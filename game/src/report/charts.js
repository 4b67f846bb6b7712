// Elements and small SVG charts. Text only ever goes in through textContent.

const PALETTE = ["#5fd08a", "#5aa9ff", "#c792ea", "#f2c14e", "#ff9e64", "#ff7b72"];
const byId = id => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const label = (x, y, text, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, String(text));
const rule = (x1, y1, x2, y2) => svg("line", { x1, y1, x2, y2, stroke: "#2b313c" });
const nothing = text => html("p", { class: "dim" }, text);
const largest = numbers => numbers.reduce((most, number) => Math.max(most, number), 0);

/** Named counts, largest first. */
function bars(counts, ifEmpty) {
  const sorted = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  if (!sorted.length) return nothing(ifEmpty);
  const rest = sorted.slice(10).reduce((sum, [, count]) => sum + count, 0);
  const rows = sorted.slice(0, 10).concat(rest ? [["others", rest]] : []);
  const most = largest(rows.map(row => row[1]));
  return svg("svg", { viewBox: `0 0 240 ${rows.length * 17}` }, ...rows.flatMap(([name, count], index) => {
    const y = index * 17, width = count / most * 95;
    const bar = svg("rect", { x: 100, y: y + 3, width, height: 11, rx: 2, fill: PALETTE[1] }, svg("title", {}, name));
    return [label(94, y + 13, name.slice(-15), "end"), bar, label(104 + width, y + 13, count, "start")];
  }));
}

/** Pairs of a bucket's start and its count. */
function histogram(buckets, size, unit, caption) {
  const end = largest(buckets.map(bucket => bucket[0])) + size, most = largest(buckets.map(bucket => bucket[1]));
  const x = value => 12 + value / end * 205;
  const columns = buckets.map(([start, count]) => {
    const height = count / most * 125, width = Math.max(x(size) - x(0) - 1, 1);
    return svg("rect", { x: x(start), y: 135 - height, width, height, fill: PALETTE[1] }, svg("title", {}, String(count)));
  });
  const ticks = [0, end / 2, end].map(value => label(x(value), 151, `${+value.toFixed(2)}${value ? unit : ""}`));
  return svg("svg", { viewBox: "0 0 240 180" }, rule(12, 135, 217, 135), ...columns, ...ticks, label(120, 173, caption));
}

function scatter(points) {
  const reach = Math.ceil(largest(points.map(point => Math.hypot(...point))) - 0.05);
  if (reach < 1) return nothing("Every bullet went where it was aimed.");
  const ring = r => svg("circle", { cx: 120, cy: 80, r, fill: "none", stroke: "#2b313c" });
  const dot = ([right, up]) =>
    svg("circle", { cx: 120 + right / reach * 78, cy: 80 - up / reach * 78, r: 1.2, fill: PALETTE[1], opacity: 0.6 });
  return svg("svg", { viewBox: "0 0 240 180" }, ring(78), ring(39), ...points.map(dot), label(120, 175, `the outer ring is ${reach}° from the aim`));
}

/** A line for each method, over all weapons. */
function sweep(scores) {
  const pings = [...new Set(scores.map(score => score.ping_ms))].sort((a, b) => a - b);
  const x = ping => 46 + (ping - pings[0]) / (pings.at(-1) - pings[0]) * 440, y = share => 230 - share * 215;
  const chart = svg("svg", { viewBox: "0 0 600 275" }, label(266, 270, "ping (ms)"), ...pings.map(ping => label(x(ping), 250, ping)));
  for (const share of [0, 0.25, 0.5, 0.75, 1]) chart.append(rule(46, y(share), 486, y(share)), label(40, y(share) + 4, `${share * 100}%`, "end"));
  [...new Set(scores.map(score => score.rewind_by))].forEach((method, index) => {
    const colour = PALETTE[index % PALETTE.length];
    const points = pings.map(ping => {
      const runs = scores.filter(score => score.rewind_by === method && score.ping_ms === ping);
      const sum = count => runs.reduce((total, score) => total + count(score), 0);
      return [x(ping), y(sum(score => score.confirmed + score.gone) / Math.max(sum(score => score.seen_hits), 1))];
    });
    chart.append(svg("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 2 }));
    chart.append(...points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3, fill: colour })));
    chart.append(svg("rect", { x: 502, y: 12 + index * 20, width: 12, height: 4, fill: colour }), label(520, 19 + index * 20, method, "start"));
  });
  return chart;
}
