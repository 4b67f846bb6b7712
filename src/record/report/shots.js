// The list of shots, its filters, and the shot that is on show.

const PAGE = 22;
const chunks = document.querySelectorAll(".chunk");
const meanings = new Map(data.meanings);
const level = await inflate(data.level);
const shots = (await inflate(data.rows)).map((row, index) => {
  const [number, group, shooter, victims, verdict, what, millis, causes] = row;
  return { row, index, number, group: data.groups[group], shooter, victims, verdict, what, millis, causes };
});
const viewer = new Viewer(byId("view"));
const FILTERS = ["weapon", "player", "verdict", "cause"];
const SHOT_COLUMNS = [
  { title: "shot", text: shot => shot.number, style: "number" },
  { title: "verdict", text: shot => shot.verdict, tone: shot => shot.verdict },
  { title: "disputed", text: shot => shot.causes.map(spoken).join(", "), style: "cause" },
  { title: "weapon", text: shot => shot.group.weapon },
  ...(differ("method") ? [{ title: "rewind by", text: shot => shot.group.method }] : []),
  { title: "shooter", text: shot => shot.shooter },
  { title: "target", text: shot => shot.victims[0] },
  { title: "detail", text: shot => shot.what },
];
let listed = shots;
let page = 0;
let chosen;

function passes(shot, [weapon, player, verdict, cause]) {
  return (!weapon || shot.group === data.groups[weapon])
    && (!player || shot.shooter === player || shot.victims.includes(player))
    && (!verdict || shot.verdict === verdict || (verdict === "disputed" && shot.causes.length > 0))
    && (!cause || shot.causes.includes(cause));
}

function applyFilters() {
  const values = FILTERS.map(id => byId(id).value);
  const group = data.groups[values[0]];
  listed = shots.filter(shot => passes(shot, values));
  markChosen(byId("groups"), group);
  showCharts(group);
}

/** The shot on show stays if it is still listed. */
function refilter() {
  applyFilters();
  const shot = listed.includes(chosen) ? chosen : listed[0];
  reveal(shot);
  choose(shot, "No shot passes these filters.");
}

/** Turns to the page of `shot`. */
function reveal(shot) {
  turnTo(Math.floor(listed.indexOf(shot) / PAGE));
}

function turnTo(next) {
  const pages = Math.ceil(listed.length / PAGE);
  page = Math.max(0, Math.min(next, pages - 1));
  const items = listed.slice(page * PAGE, (page + 1) * PAGE);
  const header = html("tr", {}, ...SHOT_COLUMNS.map(column => html("th", { class: column.style === "number" ? "number" : undefined }, column.title)));
  byId("shots").replaceChildren(html("thead", {}, header), html("tbody", {}, ...items.map(shot => choosableRow(SHOT_COLUMNS, shot, chooseRow))));
  byId("count").textContent = items.length ? `page ${page + 1} of ${pages}, ${listed.length} in all` : "none";
  markChosen(byId("shots"), chosen);
}

/** On a narrow screen the picture is below the list. */
async function chooseRow(shot) {
  await choose(shot);
  if (byId("shot").offsetTop > byId("shots").offsetTop) byId("shot").scrollIntoView();
}

/** Shows a shot, and names it in the address. */
function choose(shot, ifNone) {
  history.replaceState(null, "", shot ? `#shot=${shot.number}` : "#");
  return show(shot, ifNone);
}

/** For a number from the address or from its field. The filters are cleared if they would hide the shot. */
function goTo(text) {
  const shot = shots.find(shot => String(shot.number) === text.trim().replace(/^0+(?=\d)/, ""));
  if (!shot) {
    const numbers = shots.length ? ` Its shots are from ${shots[0].number} to ${shots.at(-1).number}.` : "";
    return show(undefined, `This report has no shot ${text}.${numbers}`);
  }
  if (!listed.includes(shot)) {
    FILTERS.forEach(id => (byId(id).value = ""));
    applyFilters();
  }
  reveal(shot);
  return choose(shot);
}

async function show(shot, ifNone = "") {
  chosen = shot;
  markChosen(byId("shots"), shot);
  const detail = shot && (await inflate(chunks[Math.floor(shot.index / data.chunk)].textContent))[shot.index % data.chunk];
  if (chosen !== shot) return;
  const causes = (shot?.causes ?? []).map(cause => html("span", { class: "badge cause", title: meanings.get(cause) }, `disputed: ${spoken(cause)}`));
  byId("shot-title").textContent = shot ? `Shot ${shot.number}` : "No shot";
  byId("badges").replaceChildren(...(shot ? [html("span", { class: `badge ${shot.verdict}` }, shot.verdict), ...causes] : []));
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
  const players = [...new Set(shots.flatMap(shot => [shot.shooter, ...shot.victims]))].filter(Boolean);
  players.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const causes = totals(shots.flatMap(shot => shot.causes.map(cause => [cause, 1])));
  const append = (id, options) => options.forEach(each => byId(id).append(each));
  append("weapon", [option("", "all weapons"), ...data.groups.map((group, index) => option(index, nameOfGroup(group)))]);
  append("player", [option("", "any player"), ...players.map(player => option(player, player))]);
  append("cause", [option("", "any cause"), ...causes.map(([cause]) => option(cause, spoken(cause)))]);
  FILTERS.forEach(id => (byId(id).onchange = refilter));
}

/** Choosing the chosen weapon again goes back to all of them. */
function chooseGroup(group) {
  const value = String(data.groups.indexOf(group));
  byId("weapon").value = byId("weapon").value === value ? "" : value;
  refilter();
}

/** For each method of rewinding, if there are several. */
function countDisputed() {
  const disputed = shots.filter(shot => shot.causes.length);
  if (!differ("method")) return disputed.length;
  const methods = [...new Set(data.groups.map(group => group.method))];
  return methods.map(method => `${disputed.filter(shot => shot.group.method === method).length} by ${method}`).join(", ");
}

async function followAddress() {
  const number = new URLSearchParams(location.hash.slice(1)).get("shot");
  if (number === null) {
    // Any later method is there for comparison.
    const own = listed.filter(shot => shot.group.method === data.groups[0].method);
    const first = own.find(shot => shot.causes.length) ?? own.find(shot => shot.verdict === "hit") ?? listed[0];
    reveal(first);
    return show(first, "This report has no shots.");
  }
  turnTo(page);
  await goTo(number);
  byId("shot").scrollIntoView({ block: "nearest" });
}

byId("previous").onclick = () => turnTo(page - 1);
byId("next").onclick = () => turnTo(page + 1);
byId("number").onchange = ({ target }) => target.value && goTo(target.value);
addEventListener("hashchange", followAddress);
if (data.isSingle) {
  document.body.classList.add("single");
  byId("title").textContent = `${data.title}. This page has one shot of that report.`;
} else {
  byId("title").textContent = `${data.title}. Shots: ${shots.length}, of which disputed: ${countDisputed()}.`;
  showWeapons(chooseGroup);
  showSweep();
  fillFilters();
  applyFilters();
}
followAddress();
