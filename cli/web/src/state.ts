// What the hub has pushed, and the little that the page keeps for itself.
import type { ComponentType, VNode } from "preact";
import { useLayoutEffect, useReducer } from "preact/hooks";
import type * as p from "./protocol";

export interface Toast {
  id: number;
  text: string;
  tone: "plain" | "problem";
}

export interface State {
  connection: "opening" | "open" | "lost" | "refused";
  /** Counts connections. The hub forgets a page's open move between two of them. */
  visit: number;
  refusal: p.Problem | null;
  you: p.You | null;
  lobby: p.Lobby | null;
  game: p.Game | null;
  join: p.Join | null;
  board: p.Board | null;
  waiting: p.Waiting[];
  setUps: p.SetUp[];
  notices: p.Notice[];
  sheets: p.Sheet[];
  log: p.LogEntry[];
  hasOlder: boolean;
  pushed: p.Preview | null;
  /** What came of this page's latest request. */
  caused: p.Done | null;
  /** The latest edit of the rules and the ids of the moves that it added, until the viewer has read it. */
  news: { text: string; moves: string[] } | null;
  /** The workbench's screen, while it is open. */
  workbench: ComponentType | null;
  dialogs: { id: number; content: VNode }[];
  toasts: Toast[];
}

export let state: State = {
  connection: "opening",
  visit: 0,
  refusal: null,
  you: null,
  lobby: null,
  game: null,
  join: null,
  board: null,
  waiting: [],
  setUps: [],
  notices: [],
  sheets: [],
  log: [],
  hasOlder: false,
  pushed: null,
  caused: null,
  news: null,
  workbench: null,
  dialogs: [],
  toasts: [],
};

const listeners = new Set<() => void>();

export function update(changes: Partial<State>): void {
  state = { ...state, ...changes };
  for (const listener of listeners) listener();
}

export function useAppState(): State {
  const [, redraw] = useReducer((count: number, _: null) => count + 1, 0);
  const seen = state;
  useLayoutEffect(() => {
    const listener = () => redraw(null);
    listeners.add(listener);
    if (seen !== state) listener();
    return () => listeners.delete(listener);
  }, []);
  return state;
}

export function applyView({ push: _, sheets, log, ...parts }: p.ViewPush): void {
  const changes: Partial<State> = parts;
  if (sheets) changes.sheets = edited(state.sheets, sheets);
  if (log) Object.assign(changes, { log: patched(state.log, log), hasOlder: log.more });
  if (parts.game !== undefined && parts.game?.id !== state.game?.id) {
    Object.assign(changes, { dialogs: [], news: null, caused: null });
  } else if (parts.game && state.game && parts.game.version > state.game.version) {
    changes.news = newsOf(parts.game, state.game);
  }
  update(changes);
}

function newsOf(game: p.Game, before: p.Game): State["news"] {
  const moves = game.moves.map(({ id }) => id).filter((id) => !before.moves.some((move) => move.id === id));
  return game.news ? { text: game.news, moves } : null;
}

function patched<T extends { id: string | number }>(old: T[], patch: { order: T["id"][]; changed: T[] }): T[] {
  const byId = new Map([...old, ...patch.changed].map((each) => [each.id, each]));
  return patch.order.flatMap((id) => byId.get(id) ?? []);
}

function edited(old: p.Sheet[], { order, added, edits }: p.SheetsPatch): p.Sheet[] {
  const withEdits = (sheet: p.Sheet) =>
    edits.reduce((so, edit) => (edit.sheet === sheet.id ? replaced(so, edit.path, edit.value) : so), sheet);
  return patched(old.map(withEdits), { order, changed: added });
}

/** Only what is on the way to that part is copied. */
function replaced<T>(whole: T, [place, ...onward]: p.Place[], value: unknown): T {
  if (place === undefined) return value as T;
  const copy = (Array.isArray(whole) ? [...whole] : { ...whole }) as Record<p.Place, unknown>;
  copy[place] = replaced(copy[place], onward, value);
  return copy as T;
}

let toastCount = 0;

export function toast(text: string, tone: Toast["tone"] = "plain"): void {
  const id = ++toastCount;
  update({ toasts: [...state.toasts.filter((each) => each.text !== text).slice(-2), { id, text, tone }] });
  setTimeout(() => dismissToast(id), 4000 + text.length * 50);
}

export const dismissToast = (id: number) => update({ toasts: state.toasts.filter((each) => each.id !== id) });
