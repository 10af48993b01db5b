import { useState } from "preact/hooks";
import { useQuery } from "../connection/actions";
import { Switch } from "../controls/simple";
import { MoveButtons } from "../move/MoveList";
import { Heading, Story } from "../play/Story";
import type { Board } from "../protocol";
import { openWorkbench } from "../screens/workbench";
import { toast, useAppState } from "../state";
import { Action, Button } from "../ui/Button";
import { copyText } from "../ui/copy";
import { Dialog, openDialog } from "../ui/Dialog";
import { Fold, HiddenMark, Panel } from "../ui/parts";
import { Overview } from "./Overview";

const MOST_UNFOLDED = 16;

export function BoardPage({
  board,
  onOpen,
  onInvite,
}: {
  board: Board;
  onOpen: (sheet: string) => void;
  onInvite: () => void;
}) {
  const { game, log } = useAppState();
  const moves = game?.moves.filter((move) => board.moves.includes(move.id)) ?? [];
  const latest = log[0];
  const lists = [
    { title: `${game?.gm} moves`, moves: moves.filter((move) => !move.isTable) },
    { title: "Tables to roll on", moves: moves.filter((move) => move.isTable) },
  ];
  return (
    <>
      <div class="toolbar small-buttons">
        {board.invite && !board.seats.length && (
          <Button look="primary" icon="people" onClick={onInvite}>
            Invite players
          </Button>
        )}
        <Action
          icon="undo"
          method="undo"
          params={{ step: latest?.id ?? 0 }}
          isDisabled={!latest}
          onDone={() => toast(`Undone: ${[latest?.actor, latest?.title].filter(Boolean).join(", ")}`)}
        >
          Undo
        </Action>
        {board.redo && (
          <Action icon="redo" label={`Redo ${board.redo}`} method="redo" params={{}}>
            Redo
          </Action>
        )}
        <Button icon="log" onClick={() => openDialog(<Recap />)}>
          Recap
        </Button>
        <Button icon="plus" onClick={() => openWorkbench({ wantsMove: true })}>
          Write a new move
        </Button>
        {board.canClose && board.invite && (
          <Action look="quiet" method="closeTable" params={{}}>
            Other tables
          </Action>
        )}
      </div>
      <Overview onOpen={onOpen}>
        {lists.map(
          ({ title, moves }) =>
            moves.length > 0 && (
              <Panel key={title} title={title}>
                <MoveButtons moves={moves.slice(0, MOST_UNFOLDED)} actor={null} />
                {moves.length > MOST_UNFOLDED && (
                  <Fold title={`${moves.length - MOST_UNFOLDED} more`}>
                    <MoveButtons moves={moves.slice(MOST_UNFOLDED)} actor={null} />
                  </Fold>
                )}
              </Panel>
            ),
        )}
        <Panel title="Time">
          <div class="small-buttons">
            {board.periods.map(({ id, label }) => (
              <Action key={id} method="period" params={{ period: id }}>
                {label}
              </Action>
            ))}
          </div>
        </Panel>
      </Overview>
    </>
  );
}

function Recap() {
  const [whole, setWhole] = useState(false);
  const { result, problem } = useQuery("recap", { whole });
  const footer = (
    <Button look="primary" isDisabled={!result?.text} onClick={() => copyText(result?.text ?? "")}>
      Copy
    </Button>
  );
  return (
    <Dialog title="The evening so far" look="wide" footer={footer}>
      {result?.hasHidden && (
        <Switch label="Include what is hidden from the players" value={whole} onChange={setWhole} />
      )}
      {(problem || result?.text === "") && <p class="empty">{problem ?? "Nothing has happened yet."}</p>}
      <div class="recap">
        {!problem &&
          result?.steps.map(({ actor, title, result, tone, hidden, lines }, place) => (
            <div key={place}>
              <div class="recap-head">
                <HiddenMark label={hidden} />
                <Heading actor={actor} title={title} /> {result && <b class={`result tone-${tone}`}>{result}</b>}
              </div>
              <Story lines={lines} />
            </div>
          ))}
      </div>
    </Dialog>
  );
}
