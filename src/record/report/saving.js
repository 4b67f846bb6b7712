// Saving one shot, to pass it on.

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function deflate(value) {
  const stream = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(""));
}

/** A report that has nothing but `shot`, with the `pieces` of the level that are in its picture. */
async function savePage(shot, detail, pieces) {
  const { weapon, method, ping } = shot.group;
  const single = {
    ...data,
    isSingle: true,
    groups: [{ weapon, method, ping }],
    sweep: [],
    rows: await deflate([shot.row.with(1, 0)]),
    level: await deflate({ pieces: [], shared: [] }),
  };
  const details = [{ ...detail, picture: detail.picture && { ...detail.picture, level: pieces } }];
  const scripts = [
    html("script", { type: "application/json", id: "data" }, JSON.stringify(single).replaceAll("<", "\\u003c")),
    html("script", { type: "text/plain", class: "chunk" }, await deflate(details)),
    document.querySelector("script[type=module]"),
  ];
  const page = ['<!doctype html>\n<html lang="en">', BLANK_PAGE, ...scripts.map(script => script.outerHTML)];
  download(`shot-${shot.number}.html`, "text/html", page.join("\n"));
}

