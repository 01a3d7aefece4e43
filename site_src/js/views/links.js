/** @import { App } from "../app.js" */
import { parseLink, pastedLink } from "../game/link.js";
import { messageOf } from "../runtime/errors.js";
import { go } from "./router.js";
import { sendTo } from "./screens.js";

/**
 * Opens a link from the address bar, or one that was pasted. If it is damaged, a notice says how.
 * @param {App} app
 * @param {string} text It may have words around the link.
 * @returns {Promise<boolean>} False if it holds no link that shares anything.
 */
export async function openLink(app, text) {
  const fragment = pastedLink(text);
  if (!fragment) return false;
  const [, kind] = /[#&](drill|player)=/.exec(fragment) ?? [];
  if (kind) {
    await sendTo(app, kind === "drill" ? "learn" : "players", { link: fragment });
    return true;
  }
  try {
    const link = parseLink(fragment);
    if (!link) return false;
    if (link.toReview) {
      go("study", { game: await app.archive.add(link.game, app.state.settings.name) });
    } else {
      app.starter.follow(link);
      go("play");
    }
  } catch (error) {
    app.notify(`This link could not be opened. ${messageOf(error)}`, { kind: "error" });
  }
  return true;
}
