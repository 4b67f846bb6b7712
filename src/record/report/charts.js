// Small SVG charts.

const PALETTE = ["#5fd08a", "#5aa9ff", "#c792ea", "#f2c14e", "#ff9e64", "#ff7b72"];
const label = (x, y, text, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, String(text));
const rule = (x1, y1, x2, y2) => svg("line", { x1, y1, x2, y2, stroke: "#2b313c" });
const nothing = text => html("p", { class: "dim" }, text);
const largest = numbers => numbers.reduce((most, number) => Math.max(most, number), 0);

/** Pairs of a name and a count, largest first. */
function bars(counts, ifEmpty) {
  const sorted = counts.toSorted((a, b) => b[1] - a[1]);
  if (!sorted.length) return nothing(ifEmpty);
  const rest = sorted.slice(10).reduce((sum, [, count]) => sum + count, 0);
  const rows = sorted.slice(0, 10).concat(rest ? [["others", rest]] : []);
  const most = largest(rows.map(row => row[1]));
  const row = ([name, count], index) => {
    const y = index * 17;
    const width = (count / most) * 90;
    const bar = svg("rect", { x: 105, y: y + 3, width, height: 11, rx: 2, fill: PALETTE[1] }, svg("title", {}, name));
    return [label(99, y + 13, name.slice(-15), "end"), bar, label(109 + width, y + 13, count, "start")];
  };
  return svg("svg", { viewBox: `0 0 240 ${rows.length * 17}` }, ...rows.flatMap(row));
}

/** Pairs of a bucket's start and its count. */
function histogram(buckets, size, unit, caption) {
  const end = largest(buckets.map(bucket => bucket[0])) + size;
  const most = largest(buckets.map(bucket => bucket[1]));
  const x = value => 12 + (value / end) * 200;
  const column = ([start, count]) => {
    const height = (count / most) * 125;
    const width = Math.max(x(size) - x(0) - 1, 1);
    return svg("rect", { x: x(start), y: 135 - height, width, height, fill: PALETTE[1] }, svg("title", {}, String(count)));
  };
  const ticks = [0, end / 2, end].map(value => label(x(value), 151, `${+value.toFixed(2)}${value ? unit : ""}`));
  return svg("svg", { viewBox: "0 0 240 180" }, rule(12, 135, 212, 135), ...buckets.map(column), ...ticks, label(120, 173, caption));
}

function scatter(points) {
  const reach = Math.ceil(largest(points.map(point => Math.hypot(...point))) - 0.05);
  if (reach < 1) return nothing("Every bullet went where it was aimed.");
  const ring = r => svg("circle", { cx: 120, cy: 80, r, fill: "none", stroke: "#2b313c" });
  const bullet = ([right, up]) =>
    svg("circle", { cx: 120 + (right / reach) * 78, cy: 80 - (up / reach) * 78, r: 1.2, fill: PALETTE[1], opacity: 0.6 });
  const caption = label(120, 175, `the outer ring is ${reach}° from the aim`);
  return svg("svg", { viewBox: "0 0 240 180" }, ring(78), ring(39), ...points.map(bullet), caption);
}

/** Moves heights apart, in their order, until none is within `gap` of another. */
function spreadOut(heights, gap) {
  const order = [...heights.keys()].sort((a, b) => heights[a] - heights[b]);
  const spread = [];
  let least = -Infinity;
  for (const index of order) {
    spread[index] = Math.max(heights[index], least);
    least = spread[index] + gap;
  }
  return spread;
}

/** A line for each method. `open` is given the method and the ping of a point that is chosen. */
function sweepPlot(methods, pings, agreementOf, open) {
  const x = ping => 50 + ((ping - pings[0]) / (pings.at(-1) - pings[0])) * 390;
  const y = agreement => 225 - agreement * 2.1;
  const chart = svg("svg", { viewBox: "0 0 620 310" }, label(245, 268, "ping (ms)"));
  let lastLabel = -Infinity;
  for (const ping of pings) {
    if (x(ping) - lastLabel < 36) continue;
    chart.append(label((lastLabel = x(ping)), 246, ping));
  }
  for (const share of [0, 25, 50, 75, 100]) {
    chart.append(rule(50, y(share), 440, y(share)), label(40, y(share) + 4, `${share}%`, "end"));
  }
  const goal = fill(rule(50, y(90), 440, y(90)), { id: "goal", stroke: "#a3adbb", "stroke-dasharray": "5 4" }, []);
  chart.append(goal, label(40, y(90) + 4, "90%", "end"));
  const lines = methods.map(method => pings.map(ping => [ping, agreementOf(method, ping)]).filter(point => point[1] !== null));
  const heights = spreadOut(lines.map(points => y(points.at(-1)?.[1] ?? 0) + 4), 16);
  lines.forEach((points, index) => {
    const colour = PALETTE[index % PALETTE.length];
    const corners = points.map(([ping, agreement]) => [x(ping), y(agreement)]);
    const marker = ([ping, agreement]) => {
      const title = svg("title", {}, `${methods[index]} at ${ping} ms: ${percent(agreement)}`);
      const dot = svg("circle", { cx: x(ping), cy: y(agreement), r: 4.5, fill: colour, tabindex: 0 }, title);
      dot.onclick = () => open(methods[index], ping);
      dot.onkeydown = ({ key }) => key === "Enter" && dot.onclick();
      return dot;
    };
    const name = label(450, heights[index], `${percent(points.at(-1)?.[1] ?? null)} ${methods[index]}`, "start");
    name.style.fill = colour;
    chart.append(svg("polyline", { points: corners.join(" "), fill: "none", stroke: colour, "stroke-width": 2 }));
    chart.append(...points.map(marker), name);
  });
  return chart;
}

