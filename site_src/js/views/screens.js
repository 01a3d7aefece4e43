// The screens' modules, and handing one of them what is too big for an address.

/** @import { ComponentType } from "preact" */
/** @import { App } from "../app.js" */
/** @import { Params, ScreenName } from "./router.js" */
import { messageOf } from "../runtime/errors.js";

/** @typedef {{ app: App, params: Params }} ScreenProps */
/** @typedef {{ pgn?: string, link?: string, files?: File[], text?: string }} Parcel It has one of these. */

/**
 * What `views/NAME/index.js` exports.
 * @typedef {object} ScreenModule
 * @property {ComponentType<ScreenProps>} Screen
 * @property {(app: App, parcel: Parcel) => unknown} [receive] Takes the parcel, and goes to the address that shows it.
 */

/**
 * @param {ScreenName} name
 * @returns {Promise<ScreenModule>}
 */
export const importScreen = (name) => import(`./${name}/index.js`);

/**
 * A fault becomes a notice.
 * @param {App} app
 * @param {ScreenName} screen
 * @param {Parcel} parcel
 */
export async function sendTo(app, screen, parcel) {
  try {
    await (await importScreen(screen)).receive?.(app, parcel);
  } catch (error) {
    app.notify(`${parcel.link ? "This link could not be opened. " : ""}${messageOf(error)}`, { kind: "error" });
  }
}
