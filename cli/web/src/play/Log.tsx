import { useEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../connection/actions";
import { TextArea } from "../controls/simple";
import type { LogEntry } from "../protocol";
import { useAppState } from "../state";
import { Button } from "../ui/Button";
import { Dialog, openDialog, useClose } from "../ui/Dialog";
import { classes } from "../ui/helpers";
import { HiddenMark, Panel } from "../ui/parts";
import { LooseDice } from "./LooseDice";
import { openStep } from "./StepDialog";
import { Heading, Story } from "./Story";

export function Log() {
  const { log, hasOlder, board, caused } = useAppState();
  // The whole log, as it was when earlier steps were last fetched.
  const [fetched, setFetched] = useState<{ entries: LogEntry[]; more: boolean } | null>(null);
  const [act, isBusy] = useAction();
  // An undo may have taken one of them.
  useEffect(() => setFetched(null), [board?.redo]);
  const oldest = log.at(-1)?.id ?? 0;
  const joinsUp = fetched?.entries.some(({ id }) => id === oldest);
  const older = fetched && joinsUp ? fetched : { entries: [], more: hasOlder };
  const entries = [...log, ...older.entries.filter(({ id }) => id < oldest)];
  const fetchOlder = async () => {
    const found = await act("older", { before: entries.at(-1)?.id ?? 0 });
    if (found) setFetched({ entries: [...entries, ...found.entries], more: found.more });
  };
  const tools = (
    <div class="small-buttons">
      <Button look="quiet" icon="die" onClick={() => openDialog(<LooseDice />)}>
        Dice
      </Button>
      <Button look="quiet" icon="edit" onClick={() => openDialog(<Note />)}>
        Note
      </Button>
    </div>
  );
  return (
    <Panel title="Log" class="log" aside={tools}>
      {!entries.length && <p class="empty">Nothing has happened yet. Every roll and change will be told here.</p>}
      <div role="log" aria-label="What has happened">
        {entries.map((entry) => (
          <Step key={entry.id} entry={entry} isCaused={caused?.step === entry.id} />
        ))}
      </div>
      {older.more && (
        <Button isDisabled={isBusy} onClick={fetchOlder}>
          Earlier steps
        </Button>
      )}
    </Panel>
  );
}

function Note() {
  const [text, setText] = useState("");
  const [act, isBusy] = useAction();
  const close = useClose();
  const footer = (
    <Button look="primary" isDisabled={isBusy || !text.trim()}>
      Add to the log
    </Button>
  );
  return (
    <Dialog title="Write a note" footer={footer} onSubmit={async () => (await act("note", { text })) && close()}>
      <TextArea
        label="Note"
        placeholder="A name, a debt or a promise. Everyone will see it."
        value={text}
        onChange={setText}
      />
    </Dialog>
  );
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const AN_EVENING_MS = 12 * 3600 * 1000;

function when(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "";
  return (Date.now() - date.getTime() < AN_EVENING_MS ? clock : calendar).format(date);
}

function Step({ entry, isCaused }: { entry: LogEntry; isCaused: boolean }) {
  const article = useRef<HTMLElement>(null);
  // A step that is overruled or rerolled comes back at the top, which may be out of sight.
  useEffect(() => {
    if (isCaused) article.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [isCaused]);
  return (
    <article ref={article} class={classes("step", `step-${entry.kind}`)}>
      <button type="button" class="step-head" onClick={() => openStep(entry)}>
        <HiddenMark label={entry.hidden} />
        <Heading actor={entry.actor} title={entry.title} /> <time dateTime={entry.time}>{when(entry.time)}</time>
      </button>
      <Story rolls={entry.rolls} lines={entry.lines} changes={entry.changes} />
      {entry.because && <p class="about">The reason: {entry.because}</p>}
    </article>
  );
}
