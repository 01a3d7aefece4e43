// Requests to a chess site, whose failures name their cause.

/** @import { AccountSite } from "./accounts.js" */
import { SITE_NAMES } from "../../game/settings.js";
import { anySignal } from "../../runtime/async.js";

const STALL_MS = 60_000;

/** The site answered, with an error. */
export class Refusal extends Error {
  /**
   * @param {AccountSite} site
   * @param {number} status
   */
  constructor(site, status) {
    const name = SITE_NAMES[site];
    const causes = new Map([
      [404, `${name} has no account of that name, or it is closed. Check the spelling.`],
      [410, `${name} no longer has that account.`],
      [429, `${name} has had too many requests (rate limit), and asks for a pause. Try again in a minute.`],
    ]);
    super(causes.get(status) ?? `${name} answered with error ${status}. Try again later.`);
    this.status = status;
  }
}

/**
 * Yields a response's text as it arrives. Ending the loop early closes the connection.
 * @param {AccountSite} site
 * @param {string} url
 * @param {RequestInit & { signal: AbortSignal }} options
 * @returns {AsyncGenerator<string>}
 */
export async function* streamText(site, url, options) {
  const name = SITE_NAMES[site];
  const over = new AbortController();
  /**
   * @template T
   * @param {Promise<T>} step
   * @param {string} failure
   */
  async function watched(step, failure) {
    const watchdog = setTimeout(() => over.abort(), STALL_MS);
    try {
      return await step;
    } catch (cause) {
      options.signal.throwIfAborted();
      throw new Error(over.signal.aborted ? `${name} sent nothing for a minute. Try again.` : failure, { cause });
    } finally {
      clearTimeout(watchdog);
    }
  }

  try {
    const asking = fetch(url, { ...options, credentials: "omit", signal: anySignal(options.signal, over.signal) });
    const response = await watched(asking, `${name} could not be reached. Check your connection, and try again.`);
    if (!response.ok) throw new Refusal(site, response.status);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    while (reader) {
      const { done, value } = await watched(reader.read(), cutShort(site));
      if (done) return;
      yield value;
    }
  } finally {
    over.abort();
  }
}

/** @type {(site: AccountSite) => string} */
const cutShort = (site) => `The answer from ${SITE_NAMES[site]} was cut short.`;

/**
 * @param {AccountSite} site
 * @param {string} text
 * @param {(value: any) => boolean} isDocumented
 */
export function parseAnswer(site, text, isDocumented) {
  let value;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    if (text.trimStart().startsWith("{")) throw new Error(cutShort(site), { cause });
  }
  if (!value || !isDocumented(value))
    throw new Error(`The answer from ${SITE_NAMES[site]} is not a list of games. Try again later.`);
  return value;
}
