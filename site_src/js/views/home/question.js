// The one question of a first visit. Any answer takes one press, and so does none: a move also skips it.

/** @import { App } from "../../app.js" */
/** @import { Settings } from "../../game/settings.js" */
/** @import { Site } from "../../rules/ratings.js" */
import { h } from "preact";
import { useRef, useState } from "preact/hooks";
import { isBegun } from "../../game/record.js";
import { chosenCharacter } from "../../game/seats.js";
import { parseRating, SITE_NAMES } from "../../game/settings.js";
import { messageOf } from "../../runtime/errors.js";
import { Button, ErrorText, TextField } from "../controls.js";
import { announce } from "../speech.js";

const NEWCOMERS_RATING = 400;

/** @param {App} app */
export function isUnanswered({ state: { settings, game }, standing }) {
  return !settings.asked && settings.rating === null && !isBegun(game) && standing.history.length === 0;
}

/** @param {{ app: App }} props */
export function Question({ app }) {
  const [typed, setTyped] = useState("");
  const [error, setError] = useState("");
  const card = useRef(/** @type {HTMLElement | null} */ (null));

  /** @param {Partial<Settings>} given */
  function answer(given) {
    card.current?.closest("main")?.focus({ preventScroll: true });
    app.settings.update({ ...given, asked: true });
    const { next } = app.ladder;
    if (!next || !chosenCharacter(app.state)) return;
    app.settings.update({ character: next.id });
    announce(`Your opponent is ${next.name}.`);
  }

  /** @param {Site} site */
  function answerWith(site) {
    try {
      const rating = parseRating(typed);
      if (rating === null) throw new Error("Type your rating first, then press its site.");
      answer({ rating, site });
    } catch (fault) {
      setError(messageOf(fault));
      card.current?.querySelector("input")?.focus();
    }
  }

  /** Enter names no site, so it leads to them, and puts a phone's keyboard away. @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    card.current?.querySelector("form")?.querySelector("button")?.focus();
  }

  return h(
    "section",
    { class: "card home-question", "aria-labelledby": "question", ref: card },
    h("h3", { id: "question" }, "How strong are you?"),
    h(Button, { kind: "quiet", small: true, onClick: () => answer({}) }, "Skip"),
    h(Button, { kind: "primary", onClick: () => answer({ rating: NEWCOMERS_RATING }) }, "I'm new to chess"),
    h(
      "form",
      { class: "home-rating-row", "aria-labelledby": "or-rating", onSubmit },
      h("p", { class: "muted small", id: "or-rating" }, "Or type your rating, and press its site"),
      h(TextField, {
        label: "Rating",
        hideLabel: true,
        placeholder: "Rating",
        inputMode: "numeric",
        value: typed,
        onInput: setTyped,
      }),
      Object.entries(SITE_NAMES).map(([site, name]) =>
        h(Button, { onClick: () => answerWith(/** @type {Site} */ (site)) }, name),
      ),
    ),
    h(ErrorText, null, error),
  );
}
