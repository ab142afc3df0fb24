// What the engine and its script in the page's main world tell each other about input.

/** The engine is about to send input. For a paste, its detail is the text that the session copied last. */
export const INPUT = 'pagehand:input';
/** Its detail was put on the clipboard; with none, that failed after all. */
export const COPIED = 'pagehand:copied';
/** How long after our input the page's doings still count as its result. After that they may be the user's. */
export const INPUT_EFFECT = 5000;
