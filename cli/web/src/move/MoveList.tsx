import { useState } from "preact/hooks";
import { Chip, plainChoice } from "../controls/Chip";
import { TextBox } from "../controls/simple";
import type { Move } from "../protocol";
import { useAppState } from "../state";
import { classes, grouped } from "../ui/helpers";
import { HouseMark, Panel, Row } from "../ui/parts";
import { openMove } from "./MoveDialog";

const MOST_WITHOUT_SEARCH = 15;
const OTHERS = "Other moves";

/** Every move that the viewer can play, for one of their sheets at a time. */
export function MoveList() {
  const { game, sheets, board, you } = useAppState();
  const actors = [
    ...(board?.moves.length ? [{ id: null, name: game?.gm ?? "", moves: board.moves }] : []),
    ...sheets.filter((sheet) => sheet.moves.length),
  ];
  const [actorId, setActor] = useState(you?.sheet ?? sheets.find((sheet) => sheet.moves.length)?.id ?? null);
  const [search, setSearch] = useState("");
  const actor = actors.find((each) => each.id === actorId) ?? actors[0];
  if (!actor || !game) return <p class="empty">There are no moves to play until there is a character.</p>;
  const moves = game.moves.filter((move) => actor.moves.includes(move.id));
  const words = search.trim().toLowerCase();
  const fitting = game.moves.filter((move) => `${move.title} ${move.trigger}`.toLowerCase().includes(words));
  const hasGroups = moves.some((move) => move.group);
  const groupOf = ({ group, house }: Move) => group || (!hasGroups ? "Moves" : house ? "House moves" : OTHERS);
  // A search also finds what only another of the viewer's sheets can play, under that sheet's name.
  const found = fitting.flatMap((move) => {
    if (actor.moves.includes(move.id)) return [{ move, who: actor, group: groupOf(move) }];
    const others = words ? actors.filter((each) => each.moves.includes(move.id)) : [];
    return others.map((who) => ({ move, who, group: who.name }));
  });
  found.sort((a, b) => Number(a.group === OTHERS) - Number(b.group === OTHERS));
  return (
    <>
      <div class="toolbar">
        {actors.length > 1 && (
          <fieldset class="chips" aria-label="Who acts">
            {actors.map(({ id, name }) => (
              <Chip key={id} choice={plainChoice(name)} isChosen={id === actor.id} onClick={() => setActor(id)} />
            ))}
          </fieldset>
        )}
        {(moves.length > MOST_WITHOUT_SEARCH || search) && (
          <TextBox label="Find a move" placeholder="Find a move" value={search} onChange={setSearch} />
        )}
      </div>
      {!found.length && <p class="empty">No move has those words.</p>}
      <div class="columns">
        {grouped(found, (each) => each.group).map(([group, members]) => (
          <Panel key={group} title={group}>
            {members.map(({ move, who }) => (
              <Row
                key={move.id}
                title={
                  <>
                    <HouseMark from={move.house} />
                    {move.title}
                  </>
                }
                about={move.trigger}
                onClick={() => openMove({ move: move.id, actor: who.id, answers: {} })}
              />
            ))}
          </Panel>
        ))}
      </div>
    </>
  );
}

export function MoveButtons({ moves, actor, onOpen }: { moves: Move[]; actor: string | null; onOpen?: () => void }) {
  return (
    <div class="move-buttons">
      {moves.map((move) => (
        <button
          key={move.id}
          type="button"
          class={classes("move-button", move.house && "house")}
          title={move.trigger || undefined}
          onClick={() => {
            onOpen?.();
            openMove({ move: move.id, actor, answers: {} });
          }}
        >
          <HouseMark from={move.house} />
          {move.title}
        </button>
      ))}
    </div>
  );
}
