import { useQuery } from "../connection/actions";
import { CardById } from "../move/Card";
import type { Detail, LogEntry } from "../protocol";
import { Action } from "../ui/Button";
import { Dialog, openDialog, useClose } from "../ui/Dialog";
import { Panel } from "../ui/parts";
import { RulingButtons } from "./Ruling";
import { Story } from "./Story";

export const openStep = (entry: LogEntry) => openDialog(<StepDialog entry={entry} />);

/** One step of the log, with its arithmetic and its rule. */
function StepDialog({ entry }: { entry: LogEntry }) {
  const { result: detail, problem } = useQuery("detail", { step: entry.id });
  const close = useClose();
  const footer = (entry.canUndo || detail?.rulings) && (
    <div class="small-buttons">
      {entry.canUndo && (
        <Action icon="undo" method="undo" params={{ step: entry.id }} onDone={close}>
          Undo
        </Action>
      )}
      {detail?.rulings && <RulingButtons rulings={detail.rulings} target={{ step: entry.id }} />}
    </div>
  );
  return (
    <Dialog over={entry.actor} title={entry.title} footer={footer}>
      <Story rolls={detail?.rolls ?? entry.rolls} lines={entry.kind === "note" ? entry.lines : (detail?.lines ?? [])} />
      {entry.because && <p class="about">The reason: {entry.because}</p>}
      {problem && <p class="refusal">{problem}</p>}
      {detail && detail.arithmetic.length > 0 && (
        <Panel title="How it adds up">
          {detail.arithmetic.map((sum, place) => (
            <Sum key={place} {...sum} />
          ))}
        </Panel>
      )}
      {detail?.card && (
        <Panel title="The rule" class="played">
          <CardById id={detail.card} />
        </Panel>
      )}
    </Dialog>
  );
}

function Sum({ title, terms, result }: Detail["arithmetic"][number]) {
  return (
    <table class="sum">
      {title && <caption>{title}</caption>}
      <tbody>
        {[...terms, { label: "Result", text: result }].map(({ label, text }, row) => (
          <tr key={row}>
            <th scope="row">{label}</th>
            <td>{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
