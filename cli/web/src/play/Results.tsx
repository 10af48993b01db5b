import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Line, Roll } from "../protocol";
import { useAppState } from "../state";
import { Button } from "../ui/Button";
import { Slip } from "./Slip";
import { openStep } from "./StepDialog";
import { Story } from "./Story";

const lastWords = (lines: Line[]) => lines.filter(({ answer, roll }) => !answer && !roll).at(-1)?.text;

// With no roll at its head, a step's dice are those of some other sheet's move.
const ownRoll = (rolls: Roll[]) =>
  rolls.some(({ isInline }) => !isInline) ? rolls.find(({ isPassedOver }) => !isPassedOver) : undefined;

/** The latest thing that anyone played, in a line. The viewer's own result stays open until they have left it. */
export function Results({ page, isShown }: { page: string; isShown: boolean }) {
  const { log, board, sheets, caused } = useAppState();
  // What was played before the page opened is not news.
  const [opening] = useState(log[0]?.id ?? 0);
  const [read, setRead] = useState(opening);
  const played = useRef(0);
  played.current = caused?.step ?? played.current;
  const news = log.filter(({ id, kind, lines }) => id > opening && (kind !== "change" || lines.length > 0));
  // Someone else may have given the last answer in a player's move, or in that of a sheet that they share.
  const isTheirs = (actor: string) => !board && sheets.some(({ mine, name }) => mine && name === actor);
  const own = news.find(({ id, actor }) => id > read && (id === played.current || isTheirs(actor)));
  const markRead = (id: number) => setRead((before) => Math.max(before, id));
  // An undo must not open the result before it.
  useLayoutEffect(() => markRead((own?.id ?? 0) - 1), [own?.id]);
  useLayoutEffect(() => markRead(log[0]?.id ?? 0), [page]);
  const shown = isShown ? news.filter((entry, place) => !place || entry === own) : [];
  return (
    <div aria-live="polite">
      {shown.map((entry) => (
        <Slip
          key={entry.id}
          actor={entry.actor}
          title={entry.title}
          roll={ownRoll(entry.rolls)}
          status={ownRoll(entry.rolls)?.outcome ? undefined : lastWords(entry.lines)}
          startsOpen={entry === own}
          onFold={() => entry === own && markRead(entry.id)}
        >
          <Story rolls={entry.rolls} lines={entry.lines} changes={entry.changes} />
          <div class="small-buttons">
            <Button look="quiet" onClick={() => openStep(entry)}>
              {entry.canUndo ? "Details, or undo" : "Details"}
            </Button>
          </div>
        </Slip>
      ))}
    </div>
  );
}
