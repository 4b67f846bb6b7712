"""Drives a report in headless Chromium. Usage: browse_report.py HITREG"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

NAME = "</script><b>"

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    weapons, report = Path(folder, "weapons.toml"), Path(folder, "report.html")
    weapons.write_text(f'[[weapon]]\nname = "{NAME}"\nkind = "hitscan"\ndamage = 20\nfire_delay = 0.1\nscatter = 30\n')
    flags = ["--weapons", weapons, "--shots", "150", "--ping", "50,150", "--report", report]
    subprocess.run([sys.argv[1], "range", *flags], check=True, stdout=subprocess.DEVNULL)

    browser = playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))
    page, errors = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(report.as_uri())
    expect(page.locator("#groups tbody td").first).to_have_text(NAME)
    expect(page.locator("#groups tbody tr", has_text="snapshots")).to_contain_text("100.0%")
    expect(page.locator("#sweep polyline")).to_have_count(2)

    page.locator("#groups tbody tr", has_text="none").click()
    page.select_option("#verdict", "disputed")
    page.click("#next")
    row = page.locator("#shots tbody tr").nth(3)
    number = row.locator("td").first.inner_text()
    row.click()
    expect(page.locator("#shot-title")).to_have_text(f"Shot {number}")
    expect(page.locator("#explanation")).to_contain_text(f"The {NAME} shot")
    expect(page.locator("#explanation")).to_contain_text("On the shooter's screen")

    def picture() -> str:
        return page.evaluate("document.getElementById('view').toDataURL()")

    pictures = [picture()]
    page.locator("#time").fill("-30")
    expect(page.locator("#time-label")).to_contain_text("-30 ms")
    pictures.append(picture())
    page.locator("#view").drag_to(page.locator("#view"), target_position={"x": 40, "y": 40}, steps=4)
    pictures.append(picture())
    assert len(set(pictures)) == 3, "scrubbing and orbiting must each change the picture"
    assert page.locator("b").count() == 0 and not errors, errors
    print("the report works in Chromium")
