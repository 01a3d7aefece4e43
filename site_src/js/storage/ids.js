let lastMs = 0;

/**
 * @param {string} [after] An id that the new one must follow, even if the device's clock has been put back.
 * @returns {string} Ids sort by the time at which they were made.
 */
export function newId(after = "0") {
  lastMs = Math.max(Date.now(), lastMs + 1);
  const ms = Math.max(lastMs, (parseInt(after, 36) || 0) + 1);
  return `${ms.toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}
