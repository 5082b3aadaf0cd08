"""What makes a page hard to use: axe's serious findings, and being wider than the screen."""

from axe_playwright_python.sync_playwright import Axe

# Only a panel, which holds a table or a list, and a row of links may scroll sideways.
TOO_WIDE = """() => [...document.querySelectorAll("html, nav, .container")]
    .filter(each => !each.matches(".strip, .tabs") || getComputedStyle(each).overflowX != "auto")
    .filter(each => each.scrollWidth > each.clientWidth + 1)
    .map(each => each.className || each.tagName)"""


def faults_of(page):
    violations = Axe().run(page).response["violations"]
    serious = (each for each in violations if each["impact"] in ("serious", "critical"))
    return [
        *(f"{each['id']}: {each['nodes'][0]['html']}" for each in serious),
        *page.evaluate(TOO_WIDE),
    ]
