// The way into the workbench. Its code is fetched only when it is opened, so no player's phone ever loads it.
import type { ComponentType } from "preact";
import { storageKey } from "../connection/transport";
import { state, toast, update } from "../state";

export interface Entrance {
  /** The id of the file to show. */
  file?: string;
  /** Starts a new move, in the open table's house rules. */
  wantsMove?: boolean;
  /** Opens as a new file, which is not on the disk until it is saved. */
  offered?: { name: string; text: string };
  /** What a first file builds on while no table is open, by its id in the lobby. */
  game?: string;
}

export interface ExtraProps {
  file: string | null;
  name: string;
  text: string;
  unsaved: Record<string, string>;
}

/** More buttons, from whatever hosts the app. */
export const workbenchExtras: Record<"toolbar" | "side", ComponentType<ExtraProps>[]> = { toolbar: [], side: [] };

/** What the host adds to every way in. */
export const usualEntrance: Entrance = {};

let styles: Promise<unknown> | undefined;

function loadStyles(): Promise<unknown> {
  return new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href: "workbench.css", onload, onerror }),
    );
  });
}

// Given a path that it could follow, esbuild would put the workbench's styles among the table's.
const loadCode = (): Promise<typeof import("../workbench")> => import(new URL("workbench.js", document.baseURI).href);

export async function openWorkbench(entrance: Entrance = {}): Promise<void> {
  try {
    styles ??= loadStyles();
    const [code] = await Promise.all([loadCode(), styles]);
    update({ workbench: code.Workbench, dialogs: [], news: null });
    rememberPlace("workbench");
    await code.enter({ ...usualEntrance, ...entrance });
  } catch {
    styles = undefined;
    toast("The workbench could not be fetched. Reload this page, and try again.", "problem");
  }
}

export function closeWorkbench(): void {
  update({ workbench: null, dialogs: [], news: null });
  rememberPlace("table");
}

/** By file name, whether or not the workbench has been opened on this visit. */
export const unsavedTexts = async () => (await loadCode()).unsavedTexts();

const PLACE = storageKey("place");

function rememberPlace(place: string): void {
  try {
    sessionStorage.setItem(PLACE, place);
  } catch {
    // A reload then goes back to where Movebook was started.
  }
}

/** For the GM's page as it loads: it was reloaded at the workbench, or Movebook was started on a rules file. */
export function startsAtWorkbench(): boolean {
  let place: string | null = null;
  try {
    place = sessionStorage.getItem(PLACE);
  } catch {
    // The browser is set to refuse storage.
  }
  return place ? place === "workbench" : Boolean((state.lobby ?? state.board)?.opensWorkbench);
}
