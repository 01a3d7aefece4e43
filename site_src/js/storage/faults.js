// What to tell the player when the browser will not store something.

/** @type {Record<string, string>} */
const CAUSES = {
  QuotaExceededError:
    "This browser's storage is full, so what is new may not be saved. Save a backup, and delete past games or a player to make room.",
  SecurityError:
    "This browser blocks storage, so nothing may last beyond this visit. Allow it for this site, or save a backup before you leave.",
  VersionError: "A newer version of this page has stored things here. Reload to update it.",
};

/** @type {(fault: { name: string, message: string }) => string} */
export const describeFault = ({ name, message }) => CAUSES[name] ?? `This browser's storage failed: ${message}`;
