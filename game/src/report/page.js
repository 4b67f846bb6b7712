// The tables, and what choosing a row does.

const PAGE = 20;
const data = JSON.parse(byId("data").textContent), chunks = document.querySelectorAll(".chunk");

function inflate(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const shots = (await inflate(data.rows)).map(([number, weapon, method, shooter, victim, verdict, what, millis, disputed], index) =>
  ({ index, number, weapon, method, shooter, victim, verdict, what, millis, disputed }));
const viewer = new Viewer(byId("view"));
let group = data.groups.find(group => group.method === "snapshots") ?? data.groups[0], listed = [], page = 0, chosen;

/** A column is its title, how to read it, and optionally how to class it. */
function table(id, columns, items, isChosen, choose) {
  const cell = (tag, [, , style], text, item) => html(tag, { class: (typeof style === "function" ? item && style(item) : style) ?? "" }, String(text ?? ""));
  const row = item => Object.assign(
    html("tr", { tabindex: 0, "aria-selected": isChosen(item) }, ...columns.map(column => cell("td", column, column[1](item), item))),
    { onclick: () => choose(item), onkeydown: event => event.key === "Enter" && choose(item) });
  const header = html("tr", {}, ...columns.map(column => cell("th", column, column[0])));
  byId(id).replaceChildren(html("thead", {}, header), html("tbody", {}, ...items.map(row)));
}

// Rounded down, so that 100.0% means all.
const percent = (part, whole) => whole ? `${(Math.floor(part * 1000 / whole) / 10).toFixed(1)}%` : "-";

function showGroup(next) {
  group = next;
  table("groups", [
    ["weapon", group => group.weapon],
    ["rewind by", group => group.method],
    ["shots", group => group.counts.shots, "number"],
    ["hit rate", ({ counts }) => percent(counts.hitting, counts.shots), "number"],
    ["seen hits", group => group.counts.seen || "-", "number"],
    ["agreement", ({ counts }) => percent(counts.confirmed, counts.seen), "number"],
  ], data.groups, other => other === group, showGroup);
  const { parts, spread, kills, depths, refusals } = group.counts, times = new Map();
  for (const start of kills.map(seconds => Math.floor(seconds * 4) / 4)) times.set(start, (times.get(start) ?? 0) + 1);
  const median = kills.toSorted((a, b) => a - b)[kills.length >> 1], reaches = Object.entries(depths).map(([start, count]) => [+start, count]);
  byId("parts").replaceChildren(bars(parts, "Nothing was hit."));
  byId("spread").replaceChildren(spread.length ? scatter(spread) : nothing("The aim is not known."));
  byId("kills").replaceChildren(kills.length ? histogram([...times], 0.25, " s", `first hit to 100 damage, median ${median.toFixed(2)} s`) : nothing("Nobody took 100 damage from one shooter."));
  byId("depths").replaceChildren(reaches.length ? histogram(reaches, 20, " ms", "before the shot arrived") : nothing("Nothing was rewound."));
  byId("refusals").replaceChildren(bars(refusals, "Nothing was refused."));
  filter();
}

function filter() {
  const verdict = byId("verdict").value;
  listed = shots.filter(shot => shot.weapon === group.weapon && shot.method === group.method
    && (verdict === "disputed" ? shot.disputed : !verdict || shot.verdict === verdict));
  turnTo(0);
}

function turnTo(next) {
  page = Math.max(0, Math.min(next, Math.ceil(listed.length / PAGE) - 1));
  const items = listed.slice(page * PAGE, (page + 1) * PAGE);
  byId("count").textContent = items.length ? `${page * PAGE + 1} to ${page * PAGE + items.length} of ${listed.length}` : "none";
  table("shots", [
    ["shot", shot => shot.number, "number"],
    ["shooter", shot => shot.shooter],
    ["target", shot => shot.victim],
    ["verdict", shot => shot.verdict + (shot.disputed ? ", disputed" : ""), shot => shot.verdict],
    ["detail", shot => shot.what],
    ["ms back", shot => shot.millis, "number"],
  ], items, shot => shot === chosen, showShot);
}

async function showShot(shot) {
  chosen = shot;
  turnTo(page);
  const detail = (await inflate(chunks[Math.floor(shot.index / data.chunk)].textContent))[shot.index % data.chunk];
  if (chosen !== shot) return;
  const [min, max] = viewer.show(detail);
  Object.assign(byId("time"), { min, max, value: 0 }).oninput();
  byId("shot-title").textContent = `Shot ${shot.number}`;
  byId("explanation").replaceChildren(...detail.text.map(line => html("p", {}, line)));
}

byId("time").oninput = () => {
  viewer.time = +byId("time").value;
  byId("time-label").textContent = `${viewer.time > 0 ? "+" : ""}${viewer.time} ms from the rewound time`;
  viewer.draw();
};
byId("legend").append(...Object.entries(LAYERS).map(([layer, [colour, text]]) => {
  const box = html("input", { type: "checkbox", checked: "", style: `accent-color: ${colour}` });
  box.onchange = () => { viewer.hidden[box.checked ? "delete" : "add"](layer); viewer.draw(); };
  return html("label", {}, box, text);
}));
byId("verdict").onchange = filter;
byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
byId("number").onchange = ({ target }) => {
  const shot = shots.find(shot => shot.number === +target.value);
  if (!shot) return;
  byId("verdict").value = "";
  showGroup(data.groups.find(group => group.weapon === shot.weapon && group.method === shot.method));
  page = Math.floor(listed.indexOf(shot) / PAGE);
  showShot(shot);
};

byId("title").textContent = `${data.title}. ${shots.length} shots. Choose a weapon for its charts and shots; drag to orbit a shot, and scroll to zoom.`;
if (new Set(data.scores.map(score => score.ping_ms)).size > 1) byId("sweep").append(sweep(data.scores));
else byId("sweep-card").remove();
if (group) {
  showGroup(group);
  showShot(listed.find(shot => shot.verdict === "hit") ?? listed[0]);
}
