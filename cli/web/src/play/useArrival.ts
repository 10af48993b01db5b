import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAppState } from "../state";

// A question can appear under a finger that is on its way to something else, such as the second tap of a double tap.
const DEAF_MS = 350;
const FIRST_BOX = ".input:first-child > .text-box, [data-first]:not(.input *)";

/** Brings a question's `data-arrival` into sight unless it `isQuiet`, and says whether it is too new to answer. */
export function useArrival(id: number, isQuiet = false): [RefObject<HTMLFormElement | null>, boolean] {
  const [isNew, setNew] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setNew(false), DEAF_MS);
    return () => clearTimeout(timer);
  }, []);

  const form = useRef<HTMLFormElement>(null);
  const { caused, dialogs } = useAppState();
  const isCaused = caused?.question === id && !dialogs.length;
  useEffect(() => {
    if (isQuiet) return;
    const [box, start] = [FIRST_BOX, "[data-arrival]"].map((each) => form.current?.querySelector<HTMLElement>(each));
    // It takes the keyboard only from whoever set it off, or from nobody.
    if (isCaused || document.activeElement === document.body) (box ?? start)?.focus({ preventScroll: true });
    // Its heading says whose move it is, so that comes into sight too if there is room.
    start?.closest(".slip")?.firstElementChild?.scrollIntoView({ block: "nearest" });
    start?.scrollIntoView({ block: "nearest" });
  }, [isCaused]);
  return [form, isNew];
}
