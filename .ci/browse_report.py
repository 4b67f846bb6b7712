"""Drives reports in headless Chromium, as files. Usage: browse_report.py HITREG OWN_NETCODE [TRACE]

With a measured TRACE it only compares the counts on that link.
"""

import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).parent.parent
NAME = "</script><b>"
# The report's columns, and the keys of `range --json` that they must equal.
COUNTS = {
    "shots": "shots", "seen hits": "seen_hits", "confirmed": "confirmed", "lost": "lost", "ruled out": "ruled_out",
    "wrong box": "wrong_box", "gone": "gone", "phantom": "phantom", "splash": "splash", "kills": "kills",
}
# What a pixel's red, green and blue are like, in the colour of each layer however it is lit.
GREEN = "g > r + 50 && g > b + 25"
RED = "r > g + 70 && r > b + 70 && Math.abs(g - b) < 25"
YELLOW = "r > b + 110 && g > b + 80"
LIT = "r > 150 && r > b + 100 && g > b + 70"
ORANGE = "r > b && r > g + 6"
CYAN = "g > r + 100 && b > r + 120"
TARGET = "r > 130 && r > b + 5 && r - b < 25 && Math.abs(r - g) < 8"

Json = dict[str, Any]
errors: list[str] = []


def hitreg(*arguments: object) -> list[Json]:
    done = subprocess.run([sys.argv[1], *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def visit(browser: Browser, report: Path, address: str = "", **options: Any) -> Page:
    page = browser.new_page(offline=True, **{"viewport": {"width": 1280, "height": 900}, **options})
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(report.as_uri() + address)
    expect(page.locator("#shot-title")).not_to_be_empty()
    return page


def table(page: Page, name: str) -> list[dict[str, str]]:
    cells = page.evaluate(f"[...document.getElementById('{name}').rows].map(row => [...row.cells].map(cell => cell.textContent))")
    return [dict(zip(cells[0], row)) for row in cells[1:]]


def show(page: Page, number: object) -> str:
    """Returns the words about that shot."""
    page.evaluate(f"""() => {{
      const address = new URLSearchParams(location.hash.slice(1));
      address.set('shot', {number});
      location.hash = address;
    }}""")
    expect(page.locator("#shot-title")).to_have_text(f"Shot {number}")
    return page.inner_text("#headline") + "\n" + page.inner_text("#explanation")


def picture(page: Page) -> str:
    page.wait_for_timeout(400)
    return page.evaluate("document.getElementById('view').toDataURL()")


def pixels(page: Page, test: str) -> int:
    page.wait_for_timeout(200)
    return page.evaluate(f"""() => {{
      const view = document.getElementById('view');
      const copy = new OffscreenCanvas(view.width, view.height).getContext('2d');
      copy.drawImage(view, 0, 0);
      const {{ data }} = copy.getImageData(0, 0, view.width, view.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {{
        const r = data[at], g = data[at + 1], b = data[at + 2];
        count += {test};
      }}
      return count;
    }}""")


def labels(page: Page) -> str:
    return page.get_attribute("#view", "aria-label") or ""


def numbers(shots: list[Json], **wanted: object) -> list[int]:
    found = [shot["shot"] for shot in shots if all(shot[key] == value for key, value in wanted.items())]
    assert found, f"no shot has {wanted}"
    return found


def saved(page: Page, button: str, folder: Path) -> Path:
    with page.expect_download() as download:
        page.click(button)
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def play(browser: Browser, folder: Path, name: str, *flags: object) -> tuple[Path, list[Json]]:
    """Checks that the range, its report and the report from its record count alike. Returns the report and the shots."""
    record, report, again = (folder / f"{name}{ending}" for ending in (".jsonl", ".html", "-again.html"))
    scores = hitreg("range", *flags, "--json", "--record", record, "--report", report)
    hitreg("explain", record, "--report", again)
    rows = table(visit(browser, report), "groups")
    assert rows == table(visit(browser, again), "groups") and len(rows) == len(scores)
    for row, score in zip(rows, scores):
        assert all(int(row.get(title, 0)) == score[key] for title, key in COUNTS.items()), (row, score)
        judged = score["seen_hits"] - score["ruled_out"]
        assert row["agreement"] == f"{(score['confirmed'] + score['gone']) * 1000 // judged / 10:.1f}%", (row, score)
        assert score["time_to_kill_s"] is None or abs(float(row["time to kill"].split()[0]) - score["time_to_kill_s"]) < 0.006
        assert score["kills"] == 0 or f"({score['kills']}\u00a0kill" in row["time to kill"], row
        assert abs(float(row["share lost"][:-1]) - 100 * score["lost"] / score["seen_hits"]) < 0.06, row
    disputed = hitreg("explain", record, "--json", "--disputed")
    assert sum(shot["agreement"]["lost"] for shot in disputed) == sum(score["lost"] for score in scores)
    return report, hitreg("explain", record, "--json")


def passing_on(browser: Browser, report: Path, shots: list[Json], folder: Path) -> None:
    page = visit(browser, report)
    page.select_option("#cause", "missed")
    page.locator("#shots tbody tr").nth(3).click()
    number = table(page, "shots")[3]["shot"]
    expect(page.locator("#shot-title")).to_have_text(f"Shot {number}")
    words = page.inner_text("#explanation")
    assert page.url.endswith(f"#cause=missed&shot={number}")
    page.reload()
    expect(page.locator("#shots tr[aria-selected=true] td").first).to_have_text(number)
    expect(page.locator("#explanation")).to_have_text(words, use_inner_text=True)

    small = saved(page, "#save-page", folder)
    single = visit(browser, small)
    expect(single.locator("#explanation")).to_have_text(words, use_inner_text=True)
    expect(single.locator("#groups")).to_be_hidden()
    assert small.stat().st_size < 100_000 and pixels(single, TARGET) > 500 and labels(single) == labels(page)

    hit = shots[numbers(shots, weapon="smg", verdict="hit")[0]]
    show(page, hit["shot"])
    assert hitreg("check", saved(page, "#save-scene", folder), "--json")[0]["hits"][0]["box"] == hit["hits"][0]["box"]
    show(page, numbers(shots, weapon="knife")[0])
    expect(page.locator("#save-scene")).to_be_disabled()
    expect(page.locator("#no-scene")).to_contain_text("cannot judge a swing")


def disputes(page: Page, shots: list[Json]) -> None:
    causes = {cause for shot in shots for cause in shot["causes"]}
    assert causes >= {"dead-shooter", "victim-dead", "missed", "wrong-box", "phantom"}
    for cause in sorted(causes):
        disputed = [shot["shot"] for shot in shots if cause in shot["causes"]]
        page.select_option("#cause", cause)
        expect(page.locator("#count")).to_contain_text(f", {len(disputed)} in all")
        for number in disputed[:: len(disputed) // 4 + 1]:
            assert "It is disputed, because" in show(page, number)
            expect(page.locator("#badges")).to_contain_text(cause.replace("-", " "))
            target = next(row["target"] for row in table(page, "shots") if row["shot"] == str(number))
            assert pixels(page, TARGET) > 20 and (target in labels(page) or cause != "missed"), number
    show(page, numbers(shots, weapon="sniper", causes=["dead-shooter"])[0])
    assert pixels(page, RED) > 30 and pixels(page, YELLOW) > 100 and pixels(page, GREEN) == 0


def slider(page: Page, shots: list[Json]) -> None:
    tried = 0
    for number in numbers(shots, weapon="pistol", causes=["missed"])[:10]:
        if shift := re.search(r"Judged (\d+) ms (earlier|later)", show(page, number)):
            before = pixels(page, YELLOW)
            page.click("#shift")
            expect(page.locator("#time")).to_have_value(("-" if shift[2] == "earlier" else "") + shift[1])
            expect(page.locator("#time-label")).to_contain_text(f"{shift[1]} ms {shift[2]}")
            tried += pixels(page, YELLOW) > before
    assert tried >= 8, "at the time that the words give, a box on the line must light up"


def kinds(page: Page, shots: list[Json]) -> None:
    words = show(page, numbers(shots, weapon="knife", causes=["missed"])[0])
    gap = re.search(r"The edge of its swing was ([\d.]+ cm)", words)
    assert gap[1] in labels(page) and "swing" in page.inner_text("#legend"), words

    words = show(page, numbers(shots, weapon="rocket", verdict="splash", disputed=False)[0])
    hurt = re.search(r"Its blast, which reaches 500 cm, hit (\w+) for", words)
    assert hurt and re.search(f"{hurt[1]}, \\d+ from the blast", labels(page)) and pixels(page, ORANGE) > 10_000, words

    blocked = next(shot for shot in shots if shot.get("blocked_by", "").startswith("wall") and shot["weapon"] == "smg")
    show(page, blocked["shot"])
    assert f"blocked by {blocked['blocked_by']}" in labels(page) and pixels(page, ORANGE) > 3000 and pixels(page, GREEN) == 0
    show(page, numbers(shots, weapon="smg", verdict="hit", disputed=False)[0])
    assert pixels(page, GREEN) > 50 and pixels(page, ORANGE) < 3000


def arsenal(page: Page, shots: list[Json]) -> None:
    show(page, numbers(shots, weapon="beam", verdict="hit")[0])
    assert pixels(page, CYAN) > 300
    assert "The edge of its blade's arc was" in show(page, numbers(shots, weapon="sword", verdict="miss")[0])
    assert "swing" in page.inner_text("#legend")
    assert table(page, "groups")[0]["time to kill"].endswith("(projected)")
    assert any("It had bounced" in show(page, number) for number in numbers(shots, weapon="grenade", verdict="splash"))


def comparing(page: Page) -> None:
    titles = list(table(page, "groups")[0])
    assert {"time to kill", "kills", "lost", "disputed", "ruled out"} <= set(titles)
    page.click("summary")
    assert page.locator("#terms dt").all_inner_texts() == titles[1:]
    for descends in (False, True):
        page.click("#groups th button:text-is('lost')")
        lost = [int(row["lost"]) for row in table(page, "groups")]
        assert lost == sorted(lost, reverse=descends)


def first_screen(page: Page, shots: list[Json]) -> None:
    """The disputes of a method that is there for comparison are kept apart from ours."""
    counts = re.search(r"disputed: (\d+) by snapshots, (\d+) by single-trip", page.inner_text("#title"))
    assert counts and int(counts[1]) < int(counts[2]) == len(numbers(shots, disputed=True)) - int(counts[1])
    expect(page.locator("#shots tr[aria-selected=true]")).to_contain_text("snapshots")


def filtering(page: Page, shots: list[Json]) -> None:
    expect(page.locator("#count")).to_contain_text(f", {len(shots)} in all")
    page.locator("#groups tbody tr", has_text="rocket").first.click()
    expect(page.locator("#headline")).to_contain_text("The rocket shot")
    page.select_option("#weapon", label="all weapons")
    page.select_option("#verdict", "refused")
    expect(page.locator("#headline")).to_contain_text("was refused")
    page.select_option("#player", "player3")
    assert all("player3" in (row["shooter"], row["target"]) for row in table(page, "shots"))
    page.select_option("#cause", "phantom")
    expect(page.locator("#notice")).to_have_text("No shot passes these filters.")
    expect(page.locator("#view")).to_be_hidden()
    for number, place, text in (("99999", "#notice", "no shot 99999"), ("7", "#shot-title", "Shot 7")):
        page.fill("#number", number)
        page.press("#number", "Enter")
        expect(page.locator(place)).to_contain_text(text)


def keys_and_mouse(page: Page) -> None:
    for name in ("#groups", "#shots"):
        row = page.locator(f"{name} tbody tr").nth(2)
        row.press("Enter")
        expect(row).to_have_attribute("aria-selected", "true")
        expect(row).to_be_focused()
    pictures = [picture(page)]
    for key in ("ArrowLeft", "ArrowUp", "+"):
        page.press("#view", key)
        pictures.append(picture(page))
    page.locator("#view").drag_to(page.locator("#view"), target_position={"x": 40, "y": 40}, steps=4)
    assert len({*pictures, picture(page)}) == 5, "each key and a drag must change the picture"


def phone(browser: Browser, report: Path) -> None:
    page = visit(browser, report, viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    expect(page.locator("#groups tbody td", has_text="%").first).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#shots tbody tr", has_text="hit").first.tap()
    expect(page.locator("#view")).to_be_in_viewport(ratio=0.9)
    page.tap("#view")
    before, box, touch = pixels(page, TARGET), bounds(page.locator("#view")), page.context.new_cdp_session(page)
    for event, apart in (("touchStart", 100), ("touchMove", 70), ("touchMove", 50)):
        fingers = [{"x": 180 + side * apart, "y": box["y"] + 100, "id": side + 1} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": fingers})
    assert 0 < pixels(page, TARGET) < before / 2, "a pinch to half must make the target smaller"


def bounds(element: Locator) -> Any:
    box = element.bounding_box()
    assert box
    return box


def sweep(browser: Browser, folder: Path) -> None:
    weapons = folder / "weapons.toml"
    weapons.write_text(f'[[weapon]]\nname = "{NAME}"\nkind = "hitscan"\ndamage = 40\nfire_delay = 0.1\nscatter = 30\n')
    methods = ["snapshots", "timestamp", "none"]
    flags = ["--weapons", weapons, "--shots", 80, "--ping", "0,5,150", "--rewind-by", ",".join(methods)]
    page = visit(browser, play(browser, folder, "sweep", *flags)[0])
    rows = table(page, "groups")
    assert [row["ping (ms)"] for row in rows] == ["0", "5", "150"] * 3 and rows[0]["weapon"] == NAME
    assert all(re.fullmatch(r"-|\d+\.\d\d\ss \((\d+\skills?|projected)\)", row["time to kill"]) for row in rows)
    values = table(page, "sweep-values")
    assert [value[method] for method in methods for value in values] == [row["agreement"] for row in rows]
    expect(page.locator("#sweep")).to_contain_text(f"{rows[-1]['agreement']} none")
    boxes = [bounds(text) for text in page.locator("#sweep text").all()]
    for index, one in enumerate(boxes):
        for other in boxes[:index]:
            is_apart = [one[at] >= other[at] + other[size] or other[at] >= one[at] + one[size] for at, size in (("x", "width"), ("y", "height"))]
            assert any(is_apart), "two labels of the plot overlap"
    dots = [float(dot.get_attribute("cx") or 0) for dot in page.locator("#sweep circle").all()[:3]]
    assert abs((dots[1] - dots[0]) / (dots[2] - dots[0]) - 5 / 150) < 1e-6, "ping must be to scale"
    heights = {text.text_content(): float(text.get_attribute("y") or 0) - 4 for text in page.locator("#sweep text").all()}
    assert abs(float(page.get_attribute("#goal", "y1") or 0) - (0.9 * heights["100%"] + 0.1 * heights["0%"])) < 1e-6
    page.locator("#sweep circle").last.click()
    expect(page.locator("#badges")).to_contain_text("ping 150 ms")
    assert {(row["rewind by"], row["ping (ms)"]) for row in table(page, "shots")} == {("none", "150")}
    fits(page)
    single = visit(browser, saved(page, "#save-page", folder))
    for each in (page, single):
        expect(each.locator("#headline")).to_contain_text(f"The {NAME} shot")
        assert each.locator("b").count() == 0


def fits(page: Page) -> None:
    """No cell is cut off or beyond its card, on a laptop or on a phone."""
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_timeout(300)
        cut = page.evaluate("""[...document.querySelectorAll('th, td')].filter(cell => {
          const edge = Math.min(cell.closest('.card').getBoundingClientRect().right - 8, innerWidth);
          return cell.offsetWidth && (cell.scrollWidth > cell.clientWidth || cell.getBoundingClientRect().right > edge);
        }).map(cell => cell.textContent)""")
        assert not cut and page.evaluate("document.documentElement.scrollWidth") <= width, (width, cut)


def behaving(browser: Browser, report: Path, shots: list[Json]) -> None:
    """What any page does, whatever record it is of."""
    page = visit(browser, report)
    fits(page)
    first = page.inner_text("#shot-title")
    page.select_option("#verdict", "hit")
    victim = table(page, "shots")[-1]["target"]
    page.select_option("#victim", victim)
    page.locator("#shots tbody tr").last.click()
    chosen, rows = f"Shot {table(page, 'shots')[-1]['shot']}", table(page, "shots")
    page.reload()
    expect(page.locator("#shot-title")).to_have_text(chosen)
    assert table(page, "shots") == rows and page.input_value("#victim") == victim
    while page.input_value("#victim"):
        page.go_back()
        page.wait_for_timeout(200)
    expect(page.locator("#verdict")).to_have_value("hit")
    page.go_back()
    expect(page.locator("#verdict")).to_have_value("")
    expect(page.locator("#shot-title")).to_have_text(first)

    show(page, numbers(shots, verdict="hit")[0])
    page.set_viewport_size({"width": 1280, "height": 600})
    for is_clicked in (False, True):
        (page.click if is_clicked else page.hover)("#view")
        before = picture(page), page.evaluate("scrollY")
        page.mouse.wheel(0, 60)
        assert (picture(page) != before[0], page.evaluate("scrollY") == before[1]) == (is_clicked, is_clicked)
    for shot in shots[:: len(shots) // 8 + 1] + shots[-1:]:
        words = show(page, shot["shot"])
        assert "`" not in page.evaluate("document.querySelector('main').textContent"), words
        block = re.search(r"(?:blocked by|sheltered by|ended on) ([^;]+)", labels(page))
        assert not block or block[1] in words, words


def victims(browser: Browser, report: Path, record: Path) -> None:
    page = visit(browser, report)
    kills = hitreg("explain", record, "--json", "--kills")
    page.check("#kills")
    expect(page.locator("#count")).to_contain_text(f", {len(kills)} in all")
    death = max(kills, key=lambda shot: shot["behind_cover_ms"] if shot["verdict"] == "hit" else -1)
    victim = death["kills"][0]
    page.select_option("#victim", victim)
    expect(page.locator("#count")).to_contain_text(f", {sum(victim in shot['kills'] for shot in kills)} in all")
    words = show(page, death["shot"])
    whole, *parts = map(int, re.findall(r"(\d+) ms", next(line for line in words.splitlines() if line.startswith("On their own"))))
    assert "It killed" in words and len(parts) == 3 and sum(parts) == whole > 0, words
    assert (f"hidden for {death['behind_cover_ms']} ms" if death["behind_cover_ms"] else "still in its sight") in words
    page.click("text=As the shooter saw it")
    assert pixels(page, GREEN) > 0 and "From the muzzle" in labels(page)
    page.click("text=As the victim saw it")
    assert "when it arrived" in labels(page)
    page.uncheck("#kills")
    hurting = hitreg("explain", record, "--json", "--victim", victim)
    expect(page.locator("#count")).to_contain_text(f", {len(hurting)} in all")


def agreeing(page: Page, shots: list[Json]) -> None:
    """The pictures of rockets, of shots that were too old and of swings are of what their words say."""
    found = set()
    for shot in shots:
        if shot["weapon"] == "smg" and shot["verdict"] != "refused" or len(found) == 6:
            continue
        words, kind = show(page, shot["shot"]), ""
        if "shown as on arrival" in words:
            kind = "late"
            assert not re.search("blocked by|sheltered by|ended on", labels(page)), words
        elif "In another step of its flight" in words and "other step" not in found:
            kind = "other step"
            assert "from the blast" not in labels(page) and pixels(page, ORANGE) < 10_000, words
        elif sheltered := re.search(r"Its blast reached (\w+), but wall", words):
            page.click("text=Whole shot")
            kind = "sheltered" if f"{sheltered[1]}, sheltered" in labels(page) else ""
        elif (own := re.search(r"It did ([\d.]+) damage\.", words)) and re.search(r"hit \w+ for", words):
            kind = "headline"
            assert float(own[1]) < shot["damage"], words
        elif "teleported. Just before" in words:
            kind = "teleport"
        elif re.search(r"its swing .* it would have reached the", words) and "swing" not in found:
            before = pixels(page, LIT)
            page.click("#shift")
            kind = "swing" if pixels(page, LIT) > before + 50 else ""
        found |= {kind} - {""}
    assert len(found) == 6, found


def served(browser: Browser, folder: Path) -> None:
    record, report = folder / "served.jsonl", folder / "served.html"
    command = [sys.argv[1], "serve", "--json", "--deathmatch", "--seconds", "120", "--record", str(record)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        place = json.loads(server.stdout.readline())
        hitreg("bot", place["address"], "--fingerprint", place["fingerprint"], "--weapon", "smg", "--shots", 200, "--ping", 150, "--json")
        server.send_signal(signal.SIGINT)
        server.communicate()
    hitreg("explain", record, "--report", report)
    behaving(browser, report, hitreg("explain", record, "--json"))
    victims(browser, report, record)


def stored(browser: Browser, folder: Path) -> None:
    for version in (1, 2):
        record, report = ROOT / f"tests/samples/record-{version}.jsonl", folder / f"version-{version}.html"
        hitreg("explain", record, "--report", report)
        behaving(browser, report, hitreg("explain", record, "--json"))
        expect(visit(browser, report, "#kills=only").locator("#notice")).to_have_text("No shot passes these filters.")


def other_records(browser: Browser, folder: Path) -> None:
    record, report = folder / "own.jsonl", folder / "own.html"
    subprocess.run([sys.argv[2], record], check=True, stdout=subprocess.DEVNULL)
    hitreg("explain", record, "--report", report)
    shots, page = hitreg("explain", record, "--json"), visit(browser, report)
    behaving(browser, report, shots)
    victims(browser, report, record)
    misses = (show(page, number) for number in numbers(shots, verdict="miss"))
    gap = next(filter(None, (re.search(r"It passed (0\.\d{3} m) from the body of player1", words) for words in misses)))
    assert gap[1] in labels(page)
    show(page, numbers(shots, verdict="hit")[0])
    assert pixels(page, GREEN) > 500 and hitreg("check", saved(page, "#save-scene", folder), "--json")[0]["verdict"] == "hit"
    show(page, numbers(shots, verdict="refused", disputed=False)[-1])
    assert pixels(page, YELLOW) > 20

    # Version 1, with a door where the target was, and then with nothing to draw.
    header, line = (ROOT / "tests/samples/record-1.jsonl").read_text().splitlines()[:2]
    door, bare = json.loads(line), {**json.loads(line), "evidence": None}
    door["evidence"]["closest"] = None
    for part in door["evidence"]["bodies"][0]["parts"]:
        part["shape"] = "cover"
    record.write_text("\n".join([header, json.dumps(door), json.dumps(bare), ""]))
    hitreg("explain", record, "--report", report, "--force")
    page = visit(browser, report)
    assert "had no hitbox at that time" in show(page, 0)
    assert "moving cover" in page.inner_text("#legend") and "target" not in page.inner_text("#legend")
    show(page, 1)
    assert "nothing to draw" in labels(page)


def main(browser: Browser, folder: Path) -> None:
    if len(sys.argv) > 3:
        play(browser, folder, "trace", "--shots", 300, "--trace", sys.argv[3])
        return
    report, shots = play(browser, folder, "deathmatch", "--shots", 150, "--rewind-by", "snapshots,single-trip", "--deathmatch")
    passing_on(browser, report, shots, folder)
    for check in (first_screen, disputes, slider, kinds, filtering):
        check(visit(browser, report), shots)
    comparing(visit(browser, report))
    keys_and_mouse(visit(browser, report))
    phone(browser, report)
    behaving(browser, report, shots)
    flags = ["--weapon", "rocket,knife,smg", "--shots", 150, "--ping", "200,380", "--deathmatch"]
    report, shots = play(browser, folder, "slow", *flags)
    victims(browser, report, folder / "slow.jsonl")
    agreeing(visit(browser, report), shots)
    flags = ["--weapons", ROOT / "examples/arsenal.toml", "--weapon", "beam,sword,grenade", "--shots", 60]
    report, shots = play(browser, folder, "arsenal", *flags)
    arsenal(visit(browser, report), shots)
    sweep(browser, folder)
    other_records(browser, folder)
    served(browser, folder)
    stored(browser, folder)


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    expect.set_options(timeout=30_000)
    main(playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser")), Path(scratch))
assert not errors, errors
print("the report works in Chromium")
