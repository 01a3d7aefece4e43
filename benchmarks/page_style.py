"""How long the page takes to read a style, in Chromium. Medians.

python -m benchmarks.page_style
"""

from statistics import median

from benchmarks.headlines import headline
from benchmarks.page_setup import built_site, ready_page
from chess_gpt.style.parsing import MAX_STYLE_CHARACTERS

SENTENCE = "Tuck your king away on the long side, then throw pawns at theirs and keep the queens on. "
REPEATS = 9  # each with a text of its own, since the page remembers answers
TIME_READING = """async (texts) => {
    const load = (path) => import(new URL(path, document.querySelector("script[type=module]").src));
    const [{ siteBots }, { siteConfig }] = await Promise.all([load("game/site-bots.js"), load("config.js")]);
    const [model, times] = [await siteBots(siteConfig())[0].load(() => {}), []];
    for (const text of texts) {
        const start = performance.now();
        await model.readStyle(text);
        times.push(performance.now() - start);
    }
    return times;
}"""


def main() -> None:
    longest = (SENTENCE * 6)[: MAX_STYLE_CHARACTERS - 1]
    texts = [f"{text}{number}" for text in (SENTENCE, longest) for number in range(REPEATS)]
    with built_site(encoder=True) as (browser, site):
        first, *times = ready_page(browser, site).evaluate(TIME_READING, [SENTENCE, *texts])
    short, long = median(times[:REPEATS]), median(times[REPEATS:])
    headline("Reading a style of 18 words", f"{short:.0f} ms")
    headline("Reading the longest style", f"{long:.0f} ms", f"{long / short:.1f} times as long")
    print(f"The first, which loads the reader: {first:.0f} ms")


if __name__ == "__main__":
    main()
