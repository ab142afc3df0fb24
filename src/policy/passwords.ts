// Addresses of the form `https://user:password@host`.

/** What stands for the user and the password. */
const HIDDEN = '••••';
const SCHEME = String.raw`\b(?:https?|wss?|ftp):`;
/** A port before a comma is the end of one cell of a row, in which an email address may follow. */
const PAIR = String.raw`[^\s/?#|:,"<>[\]]*:(?!\d*[,;…])[^\s/?#|"<>]*`;
const PLAIN = new RegExp(String.raw`(${SCHEME}(?:\\*/){2})(?:(?:${PAIR}|[\w%~-]+)(?=@)|${PAIR}(?=…))`, 'gi');
/** Within another address. */
const ENCODED = /(\b(?:https?|wss?|ftp)%3A%2F%2F)(?:(?!%2F|%3F|%23)[\w%.~!*'()-]){1,4096}(?=%40)/gi;

export function maskPasswords(text: string): string {
  return /:\\*\/|%3A%2F/i.test(text) ? text.replace(PLAIN, `$1${HIDDEN}`).replace(ENCODED, `$1${HIDDEN}`) : text;
}

/** An address from a reply, fit to be opened: the browser remembers the password for its site. */
export function withoutMaskedPassword(address: string): string {
  return address.replace(`//${HIDDEN}@`, '//');
}
