// Making elements and tables, and reading the page's data. Text only ever goes in as text.

/** The page as it was written, before anything is filled in, from which a single shot's page is made. */
const BLANK_PAGE = [...document.querySelectorAll("meta, link, title, style, main")].map(node => node.outerHTML).join("\n");
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const option = (value, text) => html("option", { value }, text);
const spoken = code => code.replaceAll("-", " ");
const percent = number => (number === null ? "-" : `${number.toFixed(1)}%`);

function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** A column has a `title` and gives each item's `text`. It may have a `style`, and give each item a `tone`. */
function cellOf(column, item) {
  const text = String(column.text(item) ?? "");
  const style = [column.style, column.tone?.(item), /\S{16}/.test(text) ? "long" : ""].join(" ");
  return html("td", { class: style, "data-title": column.title }, text);
}

function headOf(columns) {
  const heading = column => html("th", { class: column.style === "number" ? "number" : undefined }, column.title);
  return html("thead", {}, html("tr", {}, ...columns.map(heading)));
}

/** Stacks the rows of each table that is wider than its place. */
function fitTables() {
  for (const table of document.querySelectorAll("table")) {
    table.classList.remove("stacked");
    table.style.tableLayout = "fixed";
    const room = table.offsetWidth;
    table.style.tableLayout = "";
    table.classList.toggle("stacked", table.offsetWidth > room);
  }
}
addEventListener("resize", fitTables);

/** Enter, Space and a click choose a row. The arrow keys move between rows. */
function choosableRow(columns, item, choose) {
  const row = html("tr", { tabindex: 0 }, ...columns.map(column => cellOf(column, item)));
  const actions = {
    Enter: () => choose(item),
    " ": () => choose(item),
    ArrowDown: () => row.nextElementSibling?.focus(),
    ArrowUp: () => row.previousElementSibling?.focus(),
  };
  row.item = item;
  row.onclick = () => choose(item);
  row.onkeydown = event => {
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  };
  return row;
}

/** Marks the row in place, so that it keeps the focus. Tab stops at that row alone, or else at the first. */
function markChosen(table, item) {
  const rows = [...table.tBodies[0]?.rows ?? []];
  const stop = rows.find(row => row.item === item) ?? rows[0];
  rows.forEach(row => fill(row, { "aria-selected": row.item === item, tabindex: row === stop ? 0 : -1 }, []));
}

