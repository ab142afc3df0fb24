/** What a session leaves to the one that goes on from it, so that no UID is ever given out twice. Plain JSON. */
export interface SessionState {
  nextUid: number;
}

/** For a session beside another, whose UIDs must not be taken for that one's. */
export const APART: SessionState = { nextUid: 1_000_001 };
