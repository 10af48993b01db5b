import { useState } from "preact/hooks";
import { useAction } from "../connection/actions";
import { giveUpSeat, keepSeat } from "../connection/tokens";
import { Chip, plainChoice } from "../controls/Chip";
import { TextBox } from "../controls/simple";
import { WaitingMove } from "../play/WaitingMove";
import type * as p from "../protocol";
import { Action, Button } from "../ui/Button";
import { Dialog, openDialog, useClose } from "../ui/Dialog";
import { Panel, Row } from "../ui/parts";
import { Cover } from "./Cover";

export function Join({ game, join }: { game: p.Game; join: p.Join }) {
  const [name, setName] = useState("");
  const [chosen, setKind] = useState("");
  const [act, isBusy] = useAction();
  const kind = join.kinds.find((each) => each.kind === chosen) ?? join.kinds[0];
  const sit = (seated?: p.Seated) => seated && keepSeat(seated.token);
  if (join.askedFor) return <Asking game={game} name={join.askedFor} />;
  return (
    <Cover over={game.table} title={game.name} about={game.about}>
      {join.characters.length > 0 && (
        <Panel title="Who are you playing?">
          <div class="shelf">
            {join.characters.map(({ sheet, name, about, taken }) => (
              <Row
                key={sheet}
                title={name}
                about={taken ? "Taken. Is this you?" : about}
                isFaint={taken}
                onClick={() =>
                  taken
                    ? openDialog(<Claim gm={game.gm} sheet={sheet} name={name} />)
                    : act("take", { sheet }).then(sit)
                }
              />
            ))}
          </div>
        </Panel>
      )}
      {kind && (
        <Panel title={join.characters.length ? "Or make someone new" : "Make a character"}>
          <form
            class="stack"
            onSubmit={(event) => {
              event.preventDefault();
              act("create", { kind: kind.kind, name }).then(sit);
            }}
          >
            {join.kinds.length > 1 && (
              <div class="chips">
                {join.kinds.map((each) => (
                  <Chip
                    key={each.kind}
                    choice={plainChoice(each.label)}
                    isChosen={each === kind}
                    onClick={() => setKind(each.kind)}
                  />
                ))}
              </div>
            )}
            <TextBox label="Their name" placeholder="Their name" value={name} onChange={setName} />
            <Button look="primary" isDisabled={isBusy || !name.trim()}>
              Begin
            </Button>
          </form>
        </Panel>
      )}
      {!kind && join.characters.every((each) => each.taken) && (
        <p class="empty">No character is free. Ask the {game.gm} for one.</p>
      )}
    </Cover>
  );
}

function Claim({ gm, sheet, name }: { gm: string; sheet: string; name: string }) {
  const close = useClose();
  const onDone = ({ token }: p.Seated) => {
    keepSeat(token);
    close();
  };
  const footer = (
    <Action look="primary" method="claim" params={{ sheet }} onDone={onDone}>
      Ask the {gm} to let me in
    </Action>
  );
  return (
    <Dialog title={`Are you ${name}?`} footer={footer}>
      <p class="prose">
        A phone forgets its seat when the table has a new address, or in another browser. The {gm} can give you yours
        back, just as you left it.
      </p>
    </Dialog>
  );
}

function Asking({ game, name }: { game: p.Game; name: string }) {
  return (
    <Cover over={game.table} title={`Waiting for the ${game.gm}`} about={`You have asked to play ${name} again.`}>
      <div class="stack">
        <p class="prose">Tell them that it is you. Your sheet opens as soon as they say yes.</p>
        <Action method="withdraw" params={{}} onDone={({ token }) => giveUpSeat(token)}>
          Choose someone else
        </Action>
      </div>
    </Cover>
  );
}

export function Creation({ game, waiting }: { game: p.Game; waiting: p.Waiting }) {
  return (
    <Cover over={game.name} title={waiting.title}>
      <WaitingMove key={waiting.id} waiting={waiting} />
    </Cover>
  );
}
