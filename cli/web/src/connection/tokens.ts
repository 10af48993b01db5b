// Which token this page says hello with. A tab keeps its own, so that one browser can hold the GM's page and a seat.
// The browser also keeps its seat at each table, so that scanning that table's code again comes back to it, and its
// latest seat, for a new tab with no link.
import { state } from "../state";

type Slot = "tab" | "link" | "seat" | "gm" | `seat.${string}`;

const seatAt = (table = state.game?.id): Slot => `seat.${table}`;

// A browser can be set to refuse storage. The page then works until it is reloaded.
const fallback = new Map<Slot, string | null>();
const storage = (slot: Slot) => (slot === "tab" || slot === "link" ? sessionStorage : localStorage);

function read(slot: Slot): string | null {
  try {
    return fallback.get(slot) ?? storage(slot).getItem(`movebook.${slot}`);
  } catch {
    return null;
  }
}

function write(slot: Slot, token: string | null): void {
  try {
    if (token) storage(slot).setItem(`movebook.${slot}`, token);
    else storage(slot).removeItem(`movebook.${slot}`);
  } catch {
    fallback.set(slot, token);
  }
}

/** Moves a link's token out of the address bar, where anyone who sees the screen could read it. */
export function takeTokenFromLink(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  write("tab", token);
  write("link", token);
  if (!fallback.size) history.replaceState(null, "", location.pathname + location.search);
  return true;
}

export const currentToken = () => read("tab") ?? read("seat") ?? read("gm");

export const keepAsGm = () => write("gm", currentToken());

function keepLatest(token: string): void {
  write("tab", token);
  write("seat", token);
}

export function keepSeat(token: string): void {
  keepLatest(token);
  write(seatAt(), token);
}

export function giveUpSeat(joinToken: string): void {
  write("seat", null);
  write(seatAt(), null);
  write("tab", joinToken);
}

// The hub may refuse a seat before it has said which table it is at.
let tried: Slot | undefined;

/** For a guest. Says whether this browser has a seat at that table to go back to. */
export function returnToSeat(table: string): boolean {
  const seat = read(seatAt(table));
  if (!seat || seat === currentToken()) return false;
  tried = seatAt(table);
  keepLatest(seat);
  return true;
}

/** The tab falls back on the link that it came by. Says whether there is one. */
export function forgetToken(refused: string | null): boolean {
  for (const slot of ["link", "seat", "gm", tried ?? seatAt()] as const) if (read(slot) === refused) write(slot, null);
  write("tab", read("link"));
  return read("link") !== null;
}
