/** A class, in lower case, that marks the chosen one of several. A utility such as `text-current` names a colour. */
export const CHOSEN =
  /(?<!\b(?:non?|not|un)[_-])(?<![a-z])(?:active|selected|(?<!\b(?:text|bg|fill|stroke|border)-)current|cur|checked|on(?!\S))(?![a-z])/;

/** The attributes in which a page keeps an element's state. */
export const STATE_DATA = /^data-(state|status|active|selected|checked|current|on)$/;
