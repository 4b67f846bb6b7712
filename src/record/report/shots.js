// The list of shots, its filters, and the shot that is on show.

const PAGE = 22;
const NONE_PASSES = "No shot passes these filters.";
const chunks = document.querySelectorAll(".chunk");
const meanings = new Map(data.meanings);
const level = await inflate(data.level);
const shots = (await inflate(data.rows)).map((row, index) => {
  const [number, group, shooter, victims, verdict, what, causes, hurt, kills, hidden] = row;
  return { row, index, number, group: data.groups[group], shooter, victims, verdict, what, causes, hurt, kills, hidden };
});
const viewer = new Viewer(byId("view"));
const FILTERS = ["weapon", "player", "victim", "kills", "verdict", "cause"];
const SHOT_COLUMNS = [
  { title: "shot", text: shot => shot.number, style: "number" },
  { title: "verdict", text: shot => shot.verdict + (shot.kills.length ? ", kill" : ""), tone: shot => shot.verdict },
  { title: "disputed", text: shot => shot.causes.map(spoken).join(", "), style: "cause" },
  { title: "weapon", text: shot => shot.group.weapon },
  ...(differ("method") ? [{ title: "rewind by", text: shot => shot.group.method }] : []),
  ...(differ("ping") ? [{ title: "ping (ms)", text: shot => shot.group.ping, style: "number" }] : []),
  { title: "shooter", text: shot => shot.shooter },
  { title: "target", text: shot => shot.kills[0] ?? shot.victims[0] },
  { title: "detail", text: shot => shot.what },
  ...(shots.some(shot => shot.hidden) ? [{ title: "hidden (ms)", text: shot => shot.hidden || "", style: "number" }] : []),
];
let listed = shots;
let page = 0;
let chosen;

/** The filters that are set, by their names. */
function filters() {
  const valueOf = field => (field.type === "checkbox" ? (field.checked ? "only" : "") : field.value);
  return Object.fromEntries(FILTERS.map(id => [id, valueOf(byId(id))]).filter(([, value]) => value));
}

/** A value that its filter does not offer leaves that unset. */
function setFilters(values) {
  for (const field of FILTERS.map(byId)) {
    const value = values[field.id] ?? "";
    if (field.type === "checkbox") field.checked = Boolean(value);
    else field.value = [...field.options].some(each => each.value === value) ? value : "";
  }
  applyFilters();
}

function passes(shot, { weapon, player, victim, kills, verdict, cause }) {
  const victims = kills ? shot.kills : shot.hurt;
  return (!weapon || shot.group === data.groups[weapon])
    && (!player || shot.shooter === player || shot.victims.includes(player))
    && (victim ? victims.includes(victim) : !kills || victims.length > 0)
    && (!verdict || shot.verdict === verdict || (verdict === "disputed" && shot.causes.length > 0))
    && (!cause || shot.causes.includes(cause));
}

function applyFilters() {
  if (data.isSingle) return;
  const values = filters();
  listed = shots.filter(shot => passes(shot, values));
  markChosen(byId("groups"), data.groups[values.weapon]);
  showCharts(data.groups[values.weapon]);
}

/** The shot on show stays if it is still listed. */
function refilter() {
  applyFilters();
  const shot = listed.includes(chosen) ? chosen : listed[0];
  reveal(shot);
  return choose(shot);
}

/** Turns to the page of `shot`. */
function reveal(shot) {
  turnTo(Math.floor(listed.indexOf(shot) / PAGE));
}

function turnTo(next) {
  const pages = Math.ceil(listed.length / PAGE);
  page = Math.max(0, Math.min(next, pages - 1));
  const items = listed.slice(page * PAGE, (page + 1) * PAGE);
  byId("shots").replaceChildren(headOf(SHOT_COLUMNS), html("tbody", {}, ...items.map(shot => choosableRow(SHOT_COLUMNS, shot, chooseRow))));
  byId("count").textContent = items.length ? `page ${page + 1} of ${pages}, ${listed.length} in all` : "none";
  markChosen(byId("shots"), chosen);
  fitTables();
}

/** On a narrow screen the picture is below the list. */
async function chooseRow(shot) {
  await choose(shot);
  if (byId("shot").offsetTop > byId("shots").offsetTop) byId("shot").scrollIntoView();
}

/** Shows a shot, and makes it and the filters a step of the browser's history. */
function choose(shot) {
  const address = `#${new URLSearchParams({ ...filters(), ...(shot && { shot: shot.number }) })}`;
  if (address !== location.hash) history.pushState(null, "", address);
  return show(shot, NONE_PASSES);
}

/** For a number from the address or from its field. The filters are cleared if they would hide the shot. */
function goTo(text, present) {
  const shot = shots.find(shot => String(shot.number) === text.trim().replace(/^0+(?=\d)/, ""));
  if (!shot) {
    const numbers = shots.length ? ` Its shots are from ${shots[0].number} to ${shots.at(-1).number}.` : "";
    turnTo(page);
    return show(undefined, `This report has no shot ${text}.${numbers}`);
  }
  if (!listed.includes(shot)) setFilters({});
  reveal(shot);
  return present(shot);
}

async function show(shot, ifNone = "") {
  chosen = shot;
  markChosen(byId("shots"), shot);
  const detail = shot && (await inflate(chunks[Math.floor(shot.index / data.chunk)].textContent))[shot.index % data.chunk];
  if (chosen !== shot) return;
  const causes = (shot?.causes ?? []).map(cause => html("span", { class: "badge cause", title: meanings.get(cause) }, `disputed: ${spoken(cause)}`));
  const ping = shot && shot.group.ping !== null ? [html("span", { class: "badge" }, `ping ${shot.group.ping} ms`)] : [];
  byId("shot-title").textContent = shot ? `Shot ${shot.number}` : "No shot";
  byId("badges").replaceChildren(...(shot ? [html("span", { class: `badge ${shot.verdict}` }, shot.verdict), ...causes, ...ping] : []));
  byId("notice").textContent = shot ? "" : ifNone;
  byId("shot-body").hidden = !shot;
  if (!shot) return;

  const [headline, ...lines] = detail.text;
  const picture = detail.picture && new Picture(detail.picture, level, shot.shooter);
  byId("headline").textContent = headline;
  byId("explanation").replaceChildren(...lines.map(line => html("p", {}, line)));
  byId("no-scene").textContent = detail.noScene ?? "";
  byId("save-scene").disabled = !detail.scene;
  byId("save-scene").onclick = () => download(`shot-${shot.number}.json`, "application/json", detail.scene);
  byId("save-page").onclick = () => savePage(shot, detail, picture?.pieces);
  showCameras(viewer.show(picture));
  showLegend();
  showSlider(picture);
}

function showCameras(cameras) {
  const button = ([name, view]) => Object.assign(html("button", {}, name), { onclick: () => viewer.lookFrom(view) });
  byId("cameras").replaceChildren(...Object.entries(cameras).map(button));
}

function showLegend() {
  const entry = layer => {
    const [colour, words] = LAYERS[layer];
    const box = html("input", { type: "checkbox", style: `accent-color: ${css(colour)}` });
    box.checked = !viewer.hidden.has(layer);
    box.onchange = () => {
      viewer.hidden[box.checked ? "delete" : "add"](layer);
      viewer.draw();
    };
    return html("label", {}, box, layer === "target" && viewer.picture.shot.showsArrival ? "target, on arrival" : words);
  };
  byId("legend").replaceChildren(...viewer.layers().map(entry));
}

function showSlider(picture) {
  const [min, max] = picture?.times() ?? [0, 0];
  const shift = picture?.shot.shift;
  const inWords = time => `${Math.abs(time)} ms ${time < 0 ? "earlier" : "later"}`;
  const set = time => {
    byId("time").value = viewer.time = time;
    byId("time-label").textContent = time ? `the target ${inWords(time)}` : "slide to move the target in time";
  };
  const scrub = time => {
    set(time);
    viewer.drawQuickly();
  };
  Object.assign(byId("time"), { min, max, disabled: min === max, oninput: ({ target }) => scrub(+target.value) });
  Object.assign(byId("shift"), { hidden: !shift || shift < min || shift > max, textContent: `Show it ${inWords(shift)}`, onclick: () => scrub(shift) });
  set(0);
}

function fillFilters() {
  const players = [...new Set(shots.flatMap(shot => [shot.shooter, ...shot.victims, ...shot.hurt]))].filter(Boolean);
  players.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const causes = totals(shots.flatMap(shot => shot.causes.map(cause => [cause, 1])));
  const append = (id, options) => options.forEach(each => byId(id).append(each));
  append("weapon", [option("", "all weapons"), ...data.groups.map((group, index) => option(index, nameOfGroup(group)))]);
  append("player", [option("", "any player"), ...players.map(player => option(player, player))]);
  append("victim", [option("", "any victim"), ...players.map(player => option(player, player))]);
  append("cause", [option("", "any cause"), ...causes.map(([cause]) => option(cause, spoken(cause)))]);
  FILTERS.forEach(id => (byId(id).onchange = refilter));
}

/** Choosing the chosen weapon again goes back to all of them. */
function chooseGroup(group) {
  const value = String(data.groups.indexOf(group));
  byId("weapon").value = byId("weapon").value === value ? "" : value;
  refilter();
}

/** From a point of the sweep, to the first shot that has cost it agreement. */
function openGroup(group) {
  setFilters({ weapon: String(data.groups.indexOf(group)) });
  const shot = listed.find(shot => shot.causes.length) ?? listed[0];
  reveal(shot);
  choose(shot).then(() => byId("shot").scrollIntoView({ block: "nearest" }));
}

/** For each method of rewinding, if there are several. */
function countDisputed() {
  const disputed = shots.filter(shot => shot.causes.length);
  if (!differ("method")) return disputed.length;
  const methods = [...new Set(data.groups.map(group => group.method))];
  return methods.map(method => `${disputed.filter(shot => shot.group.method === method).length} by ${method}`).join(", ");
}

async function followAddress() {
  const { shot: number, ...values } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  setFilters(values);
  if (number === undefined) {
    // Any later method is there for comparison.
    const own = listed.filter(shot => shot.group.method === data.groups[0].method);
    const first = own.find(shot => shot.causes.length) ?? own.find(shot => shot.verdict === "hit") ?? listed[0];
    reveal(first);
    return show(first, shots.length ? NONE_PASSES : "This report has no shots.");
  }
  await goTo(number, show);
  byId("shot").scrollIntoView({ block: "nearest" });
}

byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
byId("number").onchange = ({ target }) => target.value && goTo(target.value, choose);
addEventListener("hashchange", followAddress);
if (data.isSingle) {
  document.body.classList.add("single");
  byId("title").textContent = `${data.title}. This page has one shot of that report.`;
} else {
  byId("title").textContent = `${data.title}. Shots: ${shots.length}, of which disputed: ${countDisputed()}.`;
  showWeapons(chooseGroup);
  showSweep(openGroup);
  fillFilters();
}
followAddress();
