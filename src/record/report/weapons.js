// The table of weapons, the plot against ping, and the charts.

const share = (part, whole) => (whole ? (part * 100) / whole : null);
const count = (title, value, meaning, isOptional) => ({ title, value, meaning, isOptional, style: "number" });
const differ = key => new Set(data.groups.map(group => group[key])).size > 1;

/** Each gives the `value` that it is sorted by. One that `isOptional` is left out if that is always nothing. */
const WEAPON_COLUMNS = [
  { title: "weapon", value: group => group.weapon },
  {
    ...count("agreement", ({ counts }) => counts.agreement,
      "The share of seen hits that the server judged as they were seen: confirmed and gone, out of all that were not ruled out."),
    text: ({ counts }) => percent(counts.agreement),
    tone: ({ counts }) => ({ 100: "whole", null: "miss" })[counts.agreement] ?? "partial",
  },
  { title: "rewind by", value: group => group.method, isOptional: true, meaning: "How the server chose the moment to judge a shot in." },
  count("ping (ms)", group => (differ("ping") ? group.ping : null), "The round trip of the simulated link.", true),
  count("shots", ({ counts }) => counts.shots, "Trigger pulls."),
  {
    ...count("hit rate", ({ counts }) => share(counts.hitting, counts.shots), "The share of shots that hit someone on the server, directly or with a blast."),
    text: ({ counts }) => percent(share(counts.hitting, counts.shots)),
  },
  {
    ...count("time to kill", ({ counts }) => counts.timeToKill,
      "The median time from the first shot that hit, with its charge, to the hit that made a kill, and the kills that it rests on. " +
      "A kill is a full health of one shooter's damage to one victim without a break of over 2.5 s, whether or not they died. " +
      "With no kill, it is projected from the pace of the damage."),
    text: ({ counts: { timeToKill, kills } }) => {
      const basis = ["projected", "1 kill"][kills.length] ?? `${kills.length} kills`;
      return timeToKill === null ? "-" : `${timeToKill.toFixed(2)}\u00a0s (${basis.replace(" ", "\u00a0")})`;
    },
  },
  count("kills", ({ counts }) => counts.kills.length, "The kills that the time to kill rests on."),
  count("seen hits", ({ counts }) => counts.hits.seen_hits, "Bullets and pellets that a client saw hit, or claimed."),
  count("confirmed", ({ counts }) => counts.hits.confirmed, "Seen hits that the server counted in the same hitbox."),
  count("disputed", ({ counts: { hits } }) => hits.seen_hits - hits.confirmed + hits.phantom,
    "Hits on which the two ends differ: lost, wrong box, gone and phantom together."),
  count("lost", ({ counts }) => counts.hits.lost, "Seen hits that the server did not count, for whatever cause."),
  {
    ...count("share lost", ({ counts: { hits } }) => share(hits.lost, hits.seen_hits), "The lost hits as a share of the seen hits."),
    text: ({ counts: { hits } }) => percent(share(hits.lost, hits.seen_hits)),
  },
  count("ruled out", ({ counts }) => counts.hits.ruled_out, "Lost hits that the game's rules refuse rightly, such as a dead shooter's.", true),
  count("wrong box", ({ counts }) => counts.hits.wrong_box, "Seen hits that the server counted in another hitbox of the victim.", true),
  count("gone", ({ counts }) => counts.hits.gone, "Seen hits that the server found too, but on a victim who had died before the shot arrived.", true),
  count("phantom", ({ counts }) => counts.hits.phantom, "Hits that the server found and the client did not see.", true),
  count("splash", ({ counts }) => counts.splash, "Victims of blasts, who are in no other count of hits.", true),
].map(column => ({ text: column.value, ...column }));

function nameOfGroup({ weapon, method, ping }) {
  return [weapon, differ("method") && method, differ("ping") && ping !== null && `${ping} ms`].filter(Boolean).join(", ");
}

/** A click on a column's title sorts by it, and the next the other way. `choose` is given a row's group. */
function showWeapons(choose) {
  const table = byId("groups");
  const columns = WEAPON_COLUMNS.filter(column => !column.isOptional || data.groups.some(column.value));
  const rows = data.groups.map(group => choosableRow(columns, group, choose));
  const body = html("tbody");
  const sort = (column, cell) => {
    const sign = cell.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const order = (a, b) => (a === null) - (b === null) || sign * (typeof a === "string" ? a.localeCompare(b) : a - b);
    rows.sort((a, b) => order(column.value(a.item), column.value(b.item))).forEach(row => body.append(row));
  };
  const heading = column => {
    const cell = html("th", { class: column.style, title: column.meaning }, html("button", {}, column.title));
    cell.onclick = () => sort(column, cell);
    return cell;
  };
  rows.forEach(row => body.append(row));
  table.append(html("thead", {}, html("tr", {}, ...columns.map(heading))), body);
  const explained = columns.filter(column => column.meaning);
  byId("terms").append(...explained.flatMap(column => [html("dt", {}, column.title), html("dd", {}, column.meaning)]));
}

/** `choose` is given the first group of a point's method and ping. */
function showSweep(choose) {
  const runs = data.groups.filter(group => group.ping !== null);
  const [methods, pings] = ["method", "ping"].map(key => [...new Set(runs.map(group => group[key]))]);
  byId("sweep-card").hidden = pings.length < 2;
  if (pings.length < 2) return;
  pings.sort((a, b) => a - b);
  const agreements = new Map(data.sweep.map(({ method, ping, agreement }) => [`${ping} ${method}`, agreement]));
  const agreementOf = (method, ping) => agreements.get(`${ping} ${method}`) ?? null;
  const shares = methods.map(method => ({ title: method, text: ping => percent(agreementOf(method, ping)) }));
  const columns = [{ title: "ping (ms)", text: ping => ping }, ...shares].map(column => ({ ...column, style: "number" }));
  const rows = pings.map(ping => html("tr", {}, ...columns.map(column => cellOf(column, ping))));
  const open = (method, ping) => choose(runs.find(group => group.method === method && group.ping === ping));
  byId("sweep").append(sweepPlot(methods, pings, agreementOf, open));
  byId("sweep-values").append(headOf(columns), html("tbody", {}, ...rows));
}

/** Adds up pairs of a key and a count. */
function totals(entries) {
  const sums = new Map();
  for (const [key, number] of entries) sums.set(key, (sums.get(key) ?? 0) + number);
  return [...sums];
}

/** Of one group, or without one of them all. */
function showCharts(group) {
  const groups = group ? [group] : data.groups;
  const summed = key => totals(groups.flatMap(({ counts }) => Object.entries(counts[key])));
  const kills = groups.flatMap(({ counts }) => counts.kills);
  const killTimes = totals(kills.map(seconds => [Math.floor(seconds * 4) / 4, 1]));
  const spread = groups.flatMap(({ counts }) => counts.spread.slice(0, Math.ceil(1500 / groups.length)));
  const depths = summed("depths").map(([start, number]) => [+start, number]);
  const charts = {
    causes: bars(summed("causes").map(([cause, number]) => [spoken(cause), number]), "No shot is disputed."),
    parts: bars(summed("parts"), "Nothing was hit."),
    times: kills.length ? histogram(killTimes, 0.25, " s", `kills: ${kills.length}`) : nothing("Nobody took a full health from one shooter."),
    spread: spread.length ? scatter(spread) : nothing("The aim is not known."),
    depths: depths.length ? histogram(depths, 20, " ms", "before the shot arrived") : nothing("Nothing was rewound."),
    refusals: bars(summed("refusals"), "Nothing was refused."),
  };
  byId("charts-title").textContent = `Charts: ${group ? nameOfGroup(group) : "all weapons"}`;
  for (const [id, chart] of Object.entries(charts)) byId(id).replaceChildren(chart);
}

