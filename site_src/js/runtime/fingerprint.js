/**
 * A short name for a text: two FNV-1a hashes with different primes, since one has too few bits to tell 20,000 games apart.
 * @param {string} text
 */
export function fingerprint(text) {
  let [first, second] = [0x811c9dc5, 0x811c9dc5];
  for (let i = 0; i < text.length; i++) {
    first = Math.imul(first ^ text.charCodeAt(i), 0x01000193);
    second = Math.imul(second ^ text.charCodeAt(i), 0x5bd1e995);
  }
  return `${(first >>> 0).toString(36)}-${(second >>> 0).toString(36)}`;
}
